#include "client/api/ip_address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

#include "ledger/base/text.hpp"

namespace client {
namespace {

constexpr int v4_prefix_bits = 96;

IpAddress from_v4(const in_addr& v4) {
  IpAddress address;
  address.bytes[10] = address.bytes[11] = 0xff;
  std::memcpy(&address.bytes[12], &v4, sizeof v4);
  return address;
}

}  // namespace

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  const std::string terminated(ledger::trim(text));
  if (in_addr v4{}; inet_pton(AF_INET, terminated.c_str(), &v4) == 1) return from_v4(v4);
  IpAddress address;
  if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) != 1) return std::nullopt;
  return address;
}

IpAddress IpAddress::of_peer(int socket) {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  IpAddress address;
  if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) != 0) return address;
  if (peer.ss_family == AF_INET) return from_v4(reinterpret_cast<sockaddr_in*>(&peer)->sin_addr);
  std::memcpy(address.bytes.data(), &reinterpret_cast<sockaddr_in6*>(&peer)->sin6_addr, address.bytes.size());
  return address;
}

std::string IpAddress::text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return is_v4() ? inet_ntop(AF_INET, &bytes[12], text.data(), text.size())
                 : inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
}

bool IpAddress::is_v4() const { return masked(v4_prefix_bits) == from_v4({}); }

bool IpAddress::is_loopback() const {
  return is_v4() ? bytes[12] == IN_LOOPBACKNET
                 : std::memcmp(bytes.data(), &in6addr_loopback, bytes.size()) == 0;
}

IpAddress IpAddress::masked(int bits) const {
  IpAddress prefix = *this;
  for (std::uint8_t& byte : prefix.bytes) {
    byte &= static_cast<std::uint8_t>(0xff00 >> std::clamp(bits, 0, 8));
    bits -= 8;
  }
  return prefix;
}

bool IpRanges::add(std::string_view text) {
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

bool IpRanges::contains(const IpAddress& address) const {
  return std::ranges::any_of(prefixes_by_bits_, [&](const auto& prefixes) {
    return prefixes.second.contains(address.masked(prefixes.first));
  });
}

}  // namespace client
