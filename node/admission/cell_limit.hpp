#pragma once

#include <algorithm>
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

  /// When the account should ask again, which is `now` if it may give life to that many cells. Returns
  /// nothing if too many networks are tracked already. Requires 1 to `max_cells` cells.
  ///
  /// Accounts that must wait go in order, since a stream of small moves would otherwise starve a large one.
  [[nodiscard]] std::optional<Clock::time_point> ask(const IpAddress& prefix, const Account& account,
                                                     std::size_t cells, Clock::time_point now) {
    sweep(now);
    const auto found = networks_.find(prefix);
    if (found == networks_.end())
      return networks_.size() < limits::tracked_addresses ? std::optional(now) : std::nullopt;

    auto& [counted_until, waiting] = found->second;
    drop_late(waiting, now);
    const std::size_t others_allowed = max_cells - cells;
    Clock::time_point at =
        others_allowed < counted_until.size() ? std::max(counted_until[others_allowed], now) : now;
    const auto own = std::ranges::find(waiting, account, &Waiter::account);
    if (own != waiting.begin()) at = std::max(at, std::max(waiting.front().due, now) + head_start);

    if (own == waiting.end()) {
      if (at > now && waiting.size() < limits::network_accounts_waiting_to_give_life)
        waiting.push_back({account, at});
    } else if (at > now) {
      own->due = at;
    } else {
      waiting.erase(own);
    }
    return at;
  }

  void record(const IpAddress& prefix, std::size_t cells, Clock::time_point now) {
    std::vector<Clock::time_point>& times = networks_[prefix].counted_until;
    times.resize(std::min(times.size(), max_cells - cells));
    times.insert(times.begin(), cells, now + pace_);
  }

 private:
  static constexpr std::size_t max_cells = ledger::PacedCalls::max_cells;
  /// The first who waits is asked back this much earlier than the others.
  static constexpr std::chrono::milliseconds head_start{500};
  /// An account that is later than this loses its place.
  static constexpr std::chrono::seconds patience{2};

  struct Waiter {
    Account account;
    Clock::time_point due;
  };

  struct Network {
    /// When each of its latest cells stops counting, newest first.
    std::vector<Clock::time_point> counted_until;
    std::vector<Waiter> waiting;
  };

  static void drop_late(std::vector<Waiter>& waiting, Clock::time_point now) {
    std::erase_if(waiting, [now](const Waiter& waiter) { return waiter.due + patience <= now; });
  }

  void sweep(Clock::time_point now) {
    if (now < next_sweep_) return;
    for (auto& [prefix, network] : networks_) drop_late(network.waiting, now);
    std::erase_if(networks_, [now](const auto& each) {
      return each.second.counted_until.front() <= now && each.second.waiting.empty();
    });
    next_sweep_ = now + 1s;
  }

  Clock::duration pace_;
  std::map<IpAddress, Network> networks_;
  Clock::time_point next_sweep_;
};

}  // namespace node
