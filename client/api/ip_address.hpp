#pragma once

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "ledger/base/text.hpp"

namespace client {

inline constexpr int v4_prefix_bits = 96;

/// IPv6, with IPv4 mapped into it.
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  [[nodiscard]] static IpAddress from_v4(const in_addr& v4) {
    IpAddress address;
    address.bytes[10] = address.bytes[11] = 0xff;
    std::memcpy(&address.bytes[12], &v4, sizeof v4);
    return address;
  }

  [[nodiscard]] static std::optional<IpAddress> parse(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) return std::nullopt;
    const std::string terminated(ledger::trim(text));
    if (in_addr v4{}; inet_pton(AF_INET, terminated.c_str(), &v4) == 1) return from_v4(v4);
    IpAddress address;
    if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) != 1) return std::nullopt;
    return address;
  }

  [[nodiscard]] static IpAddress of_peer(int socket) {
    sockaddr_storage peer{};
    socklen_t size = sizeof peer;
    IpAddress address;
    if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) != 0) return address;
    if (peer.ss_family == AF_INET) return from_v4(reinterpret_cast<sockaddr_in*>(&peer)->sin_addr);
    std::memcpy(address.bytes.data(), &reinterpret_cast<sockaddr_in6*>(&peer)->sin6_addr,
                address.bytes.size());
    return address;
  }

  [[nodiscard]] std::string text() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return is_v4() ? inet_ntop(AF_INET, &bytes[12], text.data(), text.size())
                   : inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
  }

  [[nodiscard]] bool is_v4() const { return masked(v4_prefix_bits) == from_v4({}); }

  [[nodiscard]] bool is_loopback() const {
    return is_v4() ? bytes[12] == IN_LOOPBACKNET
                   : std::memcmp(bytes.data(), &in6addr_loopback, bytes.size()) == 0;
  }

  [[nodiscard]] IpAddress masked(int bits) const {
    IpAddress prefix = *this;
    for (std::uint8_t& byte : prefix.bytes) {
      byte &= static_cast<std::uint8_t>(0xff00 >> std::clamp(bits, 0, 8));
      bits -= 8;
    }
    return prefix;
  }

  /// The same for all addresses of one subscriber. In IPv6, a subscriber has at least a /64.
  [[nodiscard]] IpAddress subscriber() const { return is_v4() ? *this : masked(64); }
  /// The same for all addresses of an IPv6 /48, which may be one subscriber's, or serve many of a carrier's.
  [[nodiscard]] IpAddress network() const { return is_v4() ? *this : masked(48); }

  auto operator<=>(const IpAddress&) const = default;
};

class IpRanges {
 public:
  /// False unless it is an address, or a range such as `192.0.2.0/24`.
  [[nodiscard]] bool add(std::string_view text) {
    const std::size_t slash = text.find('/');
    const std::optional<IpAddress> base = IpAddress::parse(text.substr(0, slash));
    const std::uint64_t offset = text.find(':') == std::string_view::npos ? v4_prefix_bits : 0;
    const auto given =
        slash == std::string_view::npos ? 128 - offset : ledger::parse_number(text.substr(slash + 1));
    if (!base || !given || offset + *given > 128) return false;
    const int bits = static_cast<int>(offset + *given);
    prefixes_by_bits_[bits].insert(base->masked(bits));
    return true;
  }

  [[nodiscard]] bool contains(const IpAddress& address) const {
    return std::ranges::any_of(prefixes_by_bits_, [&](const auto& prefixes) {
      return prefixes.second.contains(address.masked(prefixes.first));
    });
  }

 private:
  std::map<int, std::set<IpAddress>> prefixes_by_bits_;
};

}  // namespace client
