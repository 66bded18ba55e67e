#pragma once

// Who is asking, as far as per-address limits go.

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/api/ip_address.hpp"

namespace node {

using client::IpAddress;

/// What a request's headers say of its way here.
struct Forwarding {
  /// All of `X-Forwarded-For`, as one list.
  std::optional<std::string> hops;
  /// Whether it has that or any other header that proxies add.
  bool has_proxy_header = false;
};

struct Requester {
  /// On the word of trusted proxies. It is `::` if a proxy did not say, or is not believed.
  IpAddress address;
  /// Whom to charge for calls and bytes, unless that address is exempt.
  std::optional<IpAddress> payer;
  /// Whose share of the node's reads, work and buffers it uses, if anyone's.
  std::optional<IpAddress> share;
};

/// Thread-safe.
class AddressPolicy {
 public:
  /// Each text is an address or a CIDR range, or several with commas. Throws `BadInput`.
  AddressPolicy(const std::vector<std::string>& exempt, const std::vector<std::string>& proxies);

  /// Whom to charge for a connection, or nobody. A proxy's connections carry many clients, so it is exempt.
  [[nodiscard]] std::optional<IpAddress> payer_of_connection(const IpAddress& peer) const;
  /// `X-Forwarded-For` counts only as far back as trusted proxies wrote it.
  [[nodiscard]] Requester identify(const IpAddress& peer, const Forwarding& forwarding) const;

 private:
  [[nodiscard]] std::optional<IpAddress> payer(const IpAddress& client) const;
  [[nodiscard]] Requester behind_local_proxy(const IpAddress& proxy) const;

  client::IpRanges exempt_;
  client::IpRanges proxies_;
  mutable std::once_flag warned_;
};

}  // namespace node
