#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "node/core/address.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Calls a second for each address, with bursts. Thread-safe, and bounded in memory.
class RateLimiter {
 public:
  using Clock = std::chrono::steady_clock;

  /// 0 is no limit.
  explicit RateLimiter(std::uint64_t calls_per_second);

  [[nodiscard]] Answer<void> charge(const Address& payer, std::uint64_t calls, Clock::time_point now);

 private:
  std::uint64_t calls_per_second_;
  Clock::duration per_call_;
  Clock::duration burst_;

  std::mutex mutex_;
  /// When each address will have its whole burst back.
  std::map<Address, Clock::time_point> restored_at_;
  Clock::time_point next_sweep_;
};

}  // namespace node
