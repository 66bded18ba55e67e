#include "node/core/address.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace node {
namespace {

constexpr int v4_prefix_bits = 96;
/// One IPv6 subscriber has at least a /64.
constexpr int v6_subscriber_bits = 64;

Address from_v4(const in_addr& v4) {
  Address address;
  address.bytes[10] = address.bytes[11] = 0xff;
  std::memcpy(&address.bytes[12], &v4, sizeof v4);
  return address;
}

Address subscriber_of(const Address& client) {
  return client.is_v4() ? client : client.masked(v6_subscriber_bits);
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  const std::string terminated(ledger::trim(text));
  if (in_addr v4{}; inet_pton(AF_INET, terminated.c_str(), &v4) == 1) return from_v4(v4);
  Address address;
  return inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1 ? std::optional(address)
                                                                            : std::nullopt;
}

Address Address::of_peer(int socket) {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  Address address;
  if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) != 0) return address;
  if (peer.ss_family == AF_INET) return from_v4(reinterpret_cast<sockaddr_in*>(&peer)->sin_addr);
  std::memcpy(address.bytes.data(), &reinterpret_cast<sockaddr_in6*>(&peer)->sin6_addr, address.bytes.size());
  return address;
}

std::string Address::text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return is_v4() ? inet_ntop(AF_INET, &bytes[12], text.data(), text.size())
                 : inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
}

bool Address::is_v4() const { return masked(v4_prefix_bits) == from_v4({}); }

Address Address::masked(int bits) const {
  Address prefix = *this;
  for (std::uint8_t& byte : prefix.bytes) {
    byte &= static_cast<std::uint8_t>(0xff00 >> std::clamp(bits, 0, 8));
    bits -= 8;
  }
  return prefix;
}

AddressPolicy::AddressPolicy(const std::vector<std::string>& spared, const std::vector<std::string>& proxies)
    : spared_(parse_ranges(spared)), proxies_(parse_ranges(proxies)) {
  for (const Range& loopback : parse_ranges({"127.0.0.0/8", "::1"})) spared_.push_back(loopback);
}

std::optional<Address> AddressPolicy::payer_of_connection(const Address& peer) const {
  return contains(proxies_, peer) ? std::nullopt : payer(peer);
}

Address AddressPolicy::client_of_request(const Address& peer, std::string_view forwarded_for) const {
  return subscriber_of(trace(peer, forwarded_for).first);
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
  for (auto hops = ledger::split(forwarded_for, ','); !hops.empty() && contains(proxies_, client);
       hops.pop_back()) {
    const std::optional<Address> earlier = Address::parse(hops.back());
    if (!earlier) return {client, false};
    client = *earlier;
  }
  return {client, true};
}

AddressPolicy::Ranges AddressPolicy::parse_ranges(const std::vector<std::string>& texts) {
  Ranges ranges;
  for (const std::string& list : texts) {
    for (const std::string_view text : ledger::split(list, ',')) {
      const std::size_t slash = text.find('/');
      const std::optional<Address> base = Address::parse(text.substr(0, slash));
      const std::uint64_t offset = text.find(':') == std::string_view::npos ? v4_prefix_bits : 0;
      const auto bits =
          slash == std::string_view::npos ? 128 - offset : ledger::parse_number(text.substr(slash + 1));
      if (!base || !bits || offset + *bits > 128) {
        throw ledger::BadInput(
            fmt::format("'{}' is not an IP address or a range such as 192.0.2.0/24", text));
      }
      ranges.push_back({*base, static_cast<int>(offset + *bits)});
    }
  }
  return ranges;
}

bool AddressPolicy::contains(const Ranges& ranges, const Address& address) {
  return std::ranges::any_of(ranges, [&](const Range& range) {
    return address.masked(range.bits) == range.base.masked(range.bits);
  });
}

std::optional<Address> AddressPolicy::payer(const Address& client) const {
  return contains(spared_, client) ? std::nullopt : std::optional(subscriber_of(client));
}

}  // namespace node
