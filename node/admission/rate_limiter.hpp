#pragma once

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <map>
#include <mutex>

#include "node/core/client_identifier.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// A rate limit for each address and a higher one for its network, which allow bursts. Thread-safe, and
/// bounded in memory.
class RateLimiter {
 public:
  struct Rule {
    /// 0 is no limit.
    std::uint64_t per_second = 0;
    std::uint64_t burst = 0;
    /// Completes the message "one address may ...".
    std::string allowance;
  };

  explicit RateLimiter(Rule rule)
      : rule_(std::move(rule)),
        per_unit_(Clock::duration(1s) / std::max<std::uint64_t>(rule_.per_second, 1)) {}

  /// For a cost that is known beforehand. If it is refused, nothing is charged.
  [[nodiscard]] OrProblem<void> charge(const IpAddress& payer, std::uint64_t amount, Clock::time_point now) {
    if (rule_.per_second == 0) return {};
    const std::lock_guard lock(mutex_);
    sweep(now);
    if (!std::ranges::all_of(levels_, [&](const Level& level) { return level.has_room_for(payer); }))
      return fail_with(unavailable("too many addresses are sending at once; try again soon"));
    return require_within_burst(payer, amount, now).map([&] { spend(payer, amount, now); });
  }

  void refund(const IpAddress& payer, std::uint64_t amount) {
    const std::lock_guard lock(mutex_);
    for (Level& level : levels_) {
      if (const auto found = level.restored_at.find(level.key(payer)); found != level.restored_at.end())
        found->second -= time_for(amount) / level.shares;
    }
  }

  /// For a cost that is known only afterwards. It may put the address into debt, beyond its burst.
  void debit(const IpAddress& payer, std::uint64_t amount, Clock::time_point now) {
    if (rule_.per_second == 0) return;
    const std::lock_guard lock(mutex_);
    sweep(now);
    spend(payer, amount, now);
  }

  [[nodiscard]] OrProblem<void> require_no_debt(const IpAddress& payer, Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    return require_within_burst(payer, 0, now);
  }

 private:
  /// What either the addresses or the networks have used.
  struct Level {
    [[nodiscard]] IpAddress key(const IpAddress& payer) const { return shares > 1 ? payer.network() : payer; }
    [[nodiscard]] bool has_room_for(const IpAddress& payer) const {
      return restored_at.size() < limits::tracked_addresses || restored_at.contains(key(payer));
    }

    Clock::rep shares;
    /// When each will have its whole burst back.
    std::map<IpAddress, Clock::time_point> restored_at;
  };

  [[nodiscard]] Clock::duration time_for(std::uint64_t amount) const {
    return per_unit_ * static_cast<Clock::rep>(amount);
  }

  // The functions below require the lock.

  void sweep(Clock::time_point now) {
    if (now < next_sweep_) return;
    for (Level& level : levels_)
      std::erase_if(level.restored_at, [now](const auto& each) { return each.second <= now; });
    next_sweep_ = now + 1s;
  }

  [[nodiscard]] Clock::time_point restored_after(const Level& level, const IpAddress& payer,
                                                 std::uint64_t amount, Clock::time_point now) const {
    const auto found = level.restored_at.find(level.key(payer));
    return (found == level.restored_at.end() ? now : std::max(found->second, now)) +
           time_for(amount) / level.shares;
  }

  void spend(const IpAddress& payer, std::uint64_t amount, Clock::time_point now) {
    for (Level& level : levels_) {
      if (level.has_room_for(payer))
        level.restored_at[level.key(payer)] = restored_after(level, payer, amount, now);
    }
  }

  [[nodiscard]] OrProblem<void> require_within_burst(const IpAddress& payer, std::uint64_t amount,
                                                     Clock::time_point now) const {
    const Clock::time_point own = restored_after(levels_[0], payer, amount, now);
    const Clock::time_point shared = restored_after(levels_[1], payer, amount, now);
    const auto wait =
        std::chrono::ceil<std::chrono::milliseconds>(std::max(own, shared) - now - time_for(rule_.burst));
    if (wait <= 0ms) return {};
    const std::string network =
        shared > own ? fmt::format(", and one IPv6 /48 {} times that", limits::network_shares) : "";
    return fail_with({RequestError::rate_limited,
                      fmt::format("one address may {}{}; wait, then send it again", rule_.allowance, network),
                      static_cast<std::uint64_t>(wait.count())});
  }

  Rule rule_;
  Clock::duration per_unit_;
  std::mutex mutex_;
  std::array<Level, 2> levels_{{{.shares = 1}, {.shares = limits::network_shares}}};
  Clock::time_point next_sweep_;
};

}  // namespace node
