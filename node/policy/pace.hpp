#pragma once

#include <atomic>
#include <chrono>

#include "ledger/format/transaction.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// A node's own policy, and no rule of the ledger: at most one evolve of Infinite in each interval.
/// One thread admits and records; any may ask how long to wait.
class Pace {
 public:
  using Clock = std::chrono::steady_clock;

  /// Zero is no pace.
  explicit Pace(std::chrono::milliseconds interval) : interval_(interval) {}

  [[nodiscard]] Answer<void> admit(const ledger::Transaction& transaction, Clock::time_point now) const;
  void record(const ledger::Transaction& accepted, Clock::time_point now);

  [[nodiscard]] std::uint64_t interval_ms() const { return static_cast<std::uint64_t>(interval_.count()); }
  [[nodiscard]] std::uint64_t wait_ms(Clock::time_point now) const;

 private:
  std::chrono::milliseconds interval_;
  std::atomic<Clock::time_point> next_allowed_{};
};

}  // namespace node
