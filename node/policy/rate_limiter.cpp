#include "node/policy/rate_limiter.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace node {

using namespace std::chrono_literals;

RateLimiter::RateLimiter(std::uint64_t calls_per_second)
    : calls_per_second_(calls_per_second),
      per_call_(Clock::duration(1s) / std::max<std::uint64_t>(calls_per_second, 1)),
      // However low the rate, the largest transaction must be possible.
      burst_(per_call_ *
             std::max(calls_per_second * limits::address_burst_seconds, limits::transaction_calls)) {}

Answer<void> RateLimiter::charge(const Address& payer, std::uint64_t calls, Clock::time_point now) {
  if (calls_per_second_ == 0) return {};
  const std::lock_guard lock(mutex_);
  if (now >= next_sweep_) {
    std::erase_if(restored_at_, [now](const auto& address) { return address.second <= now; });
    next_sweep_ = now + 1s;
  }
  if (restored_at_.size() >= limits::tracked_addresses && !restored_at_.contains(payer)) {
    return decline({Obstacle::unavailable, "too many addresses are sending at once; try again soon"});
  }

  Clock::time_point& restored_at = restored_at_[payer];
  const Clock::time_point after = std::max(restored_at, now) + per_call_ * static_cast<Clock::rep>(calls);
  if (after - now > burst_) {
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(after - now - burst_);
    return decline(
        {Obstacle::rate_limited,
         fmt::format("one address may make {} calls a second; wait, then send it again", calls_per_second_),
         static_cast<std::uint64_t>(wait.count())});
  }
  restored_at = after;
  return {};
}

}  // namespace node
