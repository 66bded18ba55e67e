#pragma once

// Who is asking, as far as per-address limits go.

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/api/ip_address.hpp"

namespace node {

using Address = client::IpAddress;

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
  [[nodiscard]] std::optional<Address> payer(const Address& client) const;
  /// The last address that can be believed, and whether that is the client's.
  [[nodiscard]] std::pair<Address, bool> trace(const Address& peer, std::string_view forwarded_for) const;

  client::IpRanges spared_;
  client::IpRanges proxies_;
};

}  // namespace node
