#pragma once

#include <fmt/core.h>

#include <chrono>
#include <map>
#include <mutex>

#include "node/core/client_identifier.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// A rate limit for each address, which allows bursts. Thread-safe, and bounded in memory.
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
    Clock::time_point* restored_at = restore_time_of(payer, now);
    if (restored_at == nullptr)
      return fail_with(unavailable("too many addresses are sending at once; try again soon"));
    const Clock::time_point after = std::max(*restored_at, now) + time_for(amount);
    return require_within_burst(after - now).map([&] { *restored_at = after; });
  }

  void refund(const IpAddress& payer, std::uint64_t amount) {
    const std::lock_guard lock(mutex_);
    if (const auto found = restored_at_.find(payer); found != restored_at_.end())
      found->second -= time_for(amount);
  }

  /// For a cost that is known only afterwards. It may put the address into debt, beyond its burst.
  void debit(const IpAddress& payer, std::uint64_t amount, Clock::time_point now) {
    if (rule_.per_second == 0) return;
    const std::lock_guard lock(mutex_);
    if (Clock::time_point* restored_at = restore_time_of(payer, now))
      *restored_at = std::max(*restored_at, now) + time_for(amount);
  }

  [[nodiscard]] OrProblem<void> require_no_debt(const IpAddress& payer, Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    const auto found = restored_at_.find(payer);
    return found == restored_at_.end() ? OrProblem<void>() : require_within_burst(found->second - now);
  }

 private:
  [[nodiscard]] Clock::duration time_for(std::uint64_t amount) const {
    return per_unit_ * static_cast<Clock::rep>(amount);
  }

  /// Null if too many addresses are tracked already. Requires the lock.
  Clock::time_point* restore_time_of(const IpAddress& payer, Clock::time_point now) {
    if (now >= next_sweep_) {
      std::erase_if(restored_at_, [now](const auto& address) { return address.second <= now; });
      next_sweep_ = now + 1s;
    }
    const bool has_room = restored_at_.size() < limits::tracked_addresses || restored_at_.contains(payer);
    return has_room ? &restored_at_[payer] : nullptr;
  }

  [[nodiscard]] OrProblem<void> require_within_burst(Clock::duration spent) const {
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(spent - time_for(rule_.burst));
    if (wait <= 0ms) return {};
    return fail_with({RequestError::rate_limited,
                      fmt::format("one address may {}; wait, then send it again", rule_.allowance),
                      static_cast<std::uint64_t>(wait.count())});
  }

  Rule rule_;
  Clock::duration per_unit_;
  std::mutex mutex_;
  /// When each address will have its whole burst back.
  std::map<IpAddress, Clock::time_point> restored_at_;
  Clock::time_point next_sweep_;
};

}  // namespace node
