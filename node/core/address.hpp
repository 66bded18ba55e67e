#pragma once

// Who is asking, as far as per-address limits go.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace node {

/// IPv6, with IPv4 mapped into it.
struct Address {
  std::array<std::uint8_t, 16> bytes{};

  [[nodiscard]] static std::optional<Address> parse(std::string_view text);
  [[nodiscard]] static Address of_peer(int socket);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_v4() const;
  [[nodiscard]] Address masked(int bits) const;
  auto operator<=>(const Address&) const = default;
};

class AddressPolicy {
 public:
  /// Each text is an address or a CIDR range, or several with commas. Throws `BadInput`.
  AddressPolicy(const std::vector<std::string>& spared, const std::vector<std::string>& proxies);

  /// Whom to charge for a connection, or nobody. A proxy's connections carry many clients, so it is spared.
  [[nodiscard]] std::optional<Address> payer_of_connection(const Address& peer) const;
  /// Who sent a request, spared or not. `X-Forwarded-For` counts only as far back as trusted proxies wrote
  /// it.
  [[nodiscard]] Address client_of_request(const Address& peer, std::string_view forwarded_for) const;
  /// Whom to charge for it, or nobody.
  [[nodiscard]] std::optional<Address> payer_of_request(const Address& peer,
                                                        std::string_view forwarded_for) const;

 private:
  struct Range {
    Address base;
    int bits;
  };
  using Ranges = std::vector<Range>;

  static Ranges parse_ranges(const std::vector<std::string>& texts);
  static bool contains(const Ranges& ranges, const Address& address);
  [[nodiscard]] std::optional<Address> payer(const Address& client) const;
  /// The last address that can be believed, and whether that is the client's.
  [[nodiscard]] std::pair<Address, bool> trace(const Address& peer, std::string_view forwarded_for) const;

  Ranges spared_;
  Ranges proxies_;
};

}  // namespace node
