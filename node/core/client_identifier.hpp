#pragma once

// Works out which client a request comes from, for the per-address limits.

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/api/ip_address.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"
#include "node/core/logging.hpp"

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

/// Finds the client behind a connection and its proxies, and the address that its limits apply to.
/// Thread-safe.
class ClientIdentifier {
 public:
  /// Each text is an address or a CIDR range, or several with commas. Throws `BadInput`.
  ClientIdentifier(const std::vector<std::string>& exempt, const std::vector<std::string>& proxies)
      : exempt_(parse_ranges(exempt)), proxies_(parse_ranges(proxies)) {}

  /// The address that a connection counts against, if any. A trusted proxy is exempt, since it serves many
  /// clients.
  [[nodiscard]] std::optional<IpAddress> payer_of_connection(const IpAddress& peer) const {
    return proxies_.contains(peer) ? std::nullopt : payer(peer);
  }

  /// `X-Forwarded-For` counts only as far back as trusted proxies wrote it.
  [[nodiscard]] Requester identify(const IpAddress& peer, const Forwarding& forwarding) const {
    const bool is_trusted = proxies_.contains(peer) && forwarding.hops;
    if (!is_trusted && forwarding.has_proxy_header && peer.is_loopback() && !exempt_.contains(peer))
      return behind_local_proxy(peer);

    IpAddress client = peer;
    if (is_trusted) {
      for (auto hops = ledger::split(*forwarding.hops, ','); !hops.empty() && proxies_.contains(client);
           hops.pop_back()) {
        const std::optional<IpAddress> earlier = parse_hop(hops.back());
        // All clients that the proxy cannot identify share one allowance.
        if (!earlier) return {unknown_client, unknown_client, unknown_client};
        client = *earlier;
      }
    }
    return {client, payer(client), payer(client)};
  }

 private:
  static client::IpRanges parse_ranges(const std::vector<std::string>& texts) {
    client::IpRanges ranges;
    for (const std::string& list : texts) {
      for (const std::string_view text : ledger::split(list, ',')) {
        if (!ranges.add(text))
          throw ledger::BadInput("'{}' is not an IP address or a range such as 192.0.2.0/24", text);
      }
    }
    return ranges;
  }

  static constexpr IpAddress unknown_client{};

  /// Some proxies add a port, as in `192.0.2.7:51234` and `[2001:db8::7]:51234`.
  static std::optional<IpAddress> parse_hop(std::string_view hop) {
    hop = ledger::trim(hop);
    if (const std::optional<IpAddress> bare = IpAddress::parse(hop)) return bare;
    if (const std::size_t colon = hop.rfind(':');
        colon != std::string_view::npos && ledger::parse_number(hop.substr(colon + 1)))
      hop = hop.substr(0, colon);
    if (hop.starts_with('[') && hop.ends_with(']')) hop = hop.substr(1, hop.size() - 2);
    return IpAddress::parse(hop);
  }

  [[nodiscard]] std::optional<IpAddress> payer(const IpAddress& client) const {
    return client.is_loopback() || exempt_.contains(client) ? std::nullopt
                                                            : std::optional(client.subscriber());
  }

  // A local proxy serves a whole site, so it is not held to one address's share of connections and reads.
  [[nodiscard]] Requester behind_local_proxy(const IpAddress& proxy) const {
    std::call_once(warned_, [&] {
      logging::warn(
          "requests come through a proxy at {0}, and all its clients share one address's calls and bytes. To "
          "tell them apart, {1}",
          proxy.text(),
          proxies_.contains(proxy) ? "have it set X-Forwarded-For" : "set --trusted-proxy " + proxy.text());
    });
    return {.address = unknown_client, .payer = unknown_client};
  }

  client::IpRanges exempt_;
  client::IpRanges proxies_;
  mutable std::once_flag warned_;
};

}  // namespace node
