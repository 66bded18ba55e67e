#pragma once

#include <fmt/core.h>

#include <map>

#include "node/core/client_identifier.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Counts the connections or the requests of each address and each network, up to their limits.
class AddressCounts {
 public:
  /// `what` is the plural of what is counted, and `advice` is for a client that has too many.
  AddressCounts(std::string_view what, std::string_view advice) : what_(what), advice_(advice) {}

  /// One that is refused is not counted, so it takes nothing from the address's neighbours.
  [[nodiscard]] OrProblem<void> add(const IpAddress& payer) {
    if (count_in(by_address_, payer) == limits::address_connections)
      return refuse_more("address", limits::address_connections);
    if (count_in(by_network_, payer.network()) == limits::network_connections)
      return refuse_more("IPv6 /48", limits::network_connections);
    ++by_address_[payer];
    ++by_network_[payer.network()];
    return {};
  }

  void remove(const IpAddress& payer) {
    if (--by_address_[payer] == 0) by_address_.erase(payer);
    if (--by_network_[payer.network()] == 0) by_network_.erase(payer.network());
  }

 private:
  using Counts = std::map<IpAddress, std::size_t>;

  static std::size_t count_in(const Counts& counts, const IpAddress& key) {
    const auto found = counts.find(key);
    return found == counts.end() ? 0 : found->second;
  }

  [[nodiscard]] tl::unexpected<Problem> refuse_more(std::string_view who, std::size_t limit) const {
    return fail_with(
        {RequestError::rate_limited, fmt::format("one {} may have {} {}; {}", who, limit, what_, advice_)});
  }

  std::string what_;
  std::string advice_;
  Counts by_address_;
  Counts by_network_;
};

}  // namespace node
