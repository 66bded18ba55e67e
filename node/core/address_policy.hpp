#pragma once

// Works out which client a request comes from, for the per-address limits.

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/api/ip_address.hpp"

namespace node {

using client::IpAddress;

/// What a request's headers say about the proxies that it passed.
struct Forwarding {
  /// All of `X-Forwarded-For`, as one list.
  std::optional<std::string> hops;
  /// Whether it has that or any other header that proxies add.
  bool has_proxy_header = false;
};

struct Requester {
  /// The client's address, as trusted proxies report it. It is `::` if a proxy did not say, or is not
  /// trusted.
  IpAddress address;
  /// Whom to charge for calls and bytes, unless that address is exempt.
  std::optional<IpAddress> payer;
  /// The address whose share of reads, work and buffers the request uses, if any.
  std::optional<IpAddress> share;
};

/// Thread-safe.
class AddressPolicy {
 public:
  /// Each text is an address or a CIDR range, or several with commas. Throws `BadInput`.
  AddressPolicy(const std::vector<std::string>& exempt, const std::vector<std::string>& proxies);

  /// The address that a connection counts against, if any. A trusted proxy is exempt, since it serves many
  /// clients.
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
