#include "node/core/address.hpp"

#include <fmt/core.h>

#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace node {
namespace {

client::IpRanges parse_ranges(const std::vector<std::string>& texts) {
  client::IpRanges ranges;
  for (const std::string& list : texts) {
    for (const std::string_view text : ledger::split(list, ',')) {
      if (!ranges.add(text))
        throw ledger::BadInput(
            fmt::format("'{}' is not an IP address or a range such as 192.0.2.0/24", text));
    }
  }
  return ranges;
}

}  // namespace

AddressPolicy::AddressPolicy(const std::vector<std::string>& spared, const std::vector<std::string>& proxies)
    : spared_(parse_ranges(spared)), proxies_(parse_ranges(proxies)) {}

std::optional<Address> AddressPolicy::payer_of_connection(const Address& peer) const {
  return proxies_.contains(peer) ? std::nullopt : payer(peer);
}

Address AddressPolicy::client_of_request(const Address& peer, std::string_view forwarded_for) const {
  return trace(peer, forwarded_for).first;
}

std::optional<Address> AddressPolicy::payer_of_request(const Address& peer,
                                                       std::string_view forwarded_for) const {
  const auto [address, is_clients] = trace(peer, forwarded_for);
  // Whoever the proxy cannot name shares one allowance.
  return is_clients ? payer(address) : address;
}

std::pair<Address, bool> AddressPolicy::trace(const Address& peer, std::string_view forwarded_for) const {
  Address client = peer;
  if (forwarded_for.empty()) return {client, true};
  for (auto hops = ledger::split(forwarded_for, ','); !hops.empty() && proxies_.contains(client);
       hops.pop_back()) {
    const std::optional<Address> earlier = Address::parse(hops.back());
    if (!earlier) return {client, false};
    client = *earlier;
  }
  return {client, true};
}

std::optional<Address> AddressPolicy::payer(const Address& client) const {
  return client.is_loopback() || spared_.contains(client) ? std::nullopt : std::optional(client.subscriber());
}

}  // namespace node
