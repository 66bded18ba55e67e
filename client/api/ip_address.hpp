#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace client {

/// IPv6, with IPv4 mapped into it.
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  [[nodiscard]] static std::optional<IpAddress> parse(std::string_view text);
  [[nodiscard]] static IpAddress of_peer(int socket);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_v4() const;
  [[nodiscard]] bool is_loopback() const;
  [[nodiscard]] IpAddress masked(int bits) const;
  /// The same for all addresses of one subscriber. In IPv6, a subscriber has at least a /64.
  [[nodiscard]] IpAddress subscriber() const { return is_v4() ? *this : masked(64); }

  auto operator<=>(const IpAddress&) const = default;
};

class IpRanges {
 public:
  /// False unless it is an address, or a range such as `192.0.2.0/24`.
  [[nodiscard]] bool add(std::string_view text);
  [[nodiscard]] bool contains(const IpAddress& address) const;

 private:
  std::map<int, std::set<IpAddress>> prefixes_by_bits_;
};

}  // namespace client
