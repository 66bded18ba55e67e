#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "node/core/address_policy.hpp"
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

  explicit RateLimiter(Rule rule);

  /// For a cost that is known beforehand. If it is refused, nothing is charged.
  [[nodiscard]] Answer<void> charge(const IpAddress& payer, std::uint64_t amount, Clock::time_point now);
  void refund(const IpAddress& payer, std::uint64_t amount);

  /// For a cost that is known only afterwards. It may put the address into debt, beyond its burst.
  void debit(const IpAddress& payer, std::uint64_t amount, Clock::time_point now);
  [[nodiscard]] Answer<void> require_no_debt(const IpAddress& payer, Clock::time_point now);

 private:
  [[nodiscard]] Clock::duration time_for(std::uint64_t amount) const {
    return per_unit_ * static_cast<Clock::rep>(amount);
  }
  /// Null if too many addresses are tracked already. Requires the lock.
  Clock::time_point* restore_time_of(const IpAddress& payer, Clock::time_point now);
  [[nodiscard]] Answer<void> require_within_burst(Clock::duration spent) const;

  Rule rule_;
  Clock::duration per_unit_;
  std::mutex mutex_;
  /// When each address will have its whole burst back.
  std::map<IpAddress, Clock::time_point> restored_at_;
  Clock::time_point next_sweep_;
};

}  // namespace node
