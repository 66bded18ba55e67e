#pragma once

#include <map>
#include <vector>

#include "ledger/format/paced_calls.hpp"
#include "node/core/client_identifier.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Limits the cells that each network gives life to, in any stretch of time as long as the pace. A rate
/// limiter would allow twice as many, as its burst and then its refill. Bounded in memory.
class CellLimit {
 public:
  explicit CellLimit(Clock::duration pace) : pace_(pace) {}

  /// When the network may give life to that many more, or nothing if too many networks are tracked already.
  /// Requires 1 to `max_cells` cells.
  [[nodiscard]] std::optional<Clock::time_point> allowed_at(const IpAddress& network, std::size_t cells,
                                                            Clock::time_point now) {
    if (now >= next_sweep_) {
      std::erase_if(counted_until_, [now](const auto& each) { return each.second.front() <= now; });
      next_sweep_ = now + 1s;
    }
    const auto found = counted_until_.find(network);
    if (found == counted_until_.end())
      return counted_until_.size() < limits::tracked_addresses ? std::optional(now) : std::nullopt;
    const std::size_t others_allowed = max_cells - cells;
    return others_allowed < found->second.size() ? found->second[others_allowed] : now;
  }

  void record(const IpAddress& network, std::size_t cells, Clock::time_point now) {
    std::vector<Clock::time_point>& times = counted_until_[network];
    times.resize(std::min(times.size(), max_cells - cells));
    times.insert(times.begin(), cells, now + pace_);
  }

 private:
  static constexpr std::size_t max_cells = ledger::PacedCalls::max_cells;

  Clock::duration pace_;
  /// When each of a network's latest cells stops counting, newest first.
  std::map<IpAddress, std::vector<Clock::time_point>> counted_until_;
  Clock::time_point next_sweep_;
};

}  // namespace node
