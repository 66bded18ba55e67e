#pragma once

#include <atomic>
#include <chrono>
#include <deque>

#include "ledger/format/transaction.hpp"
#include "node/core/address_policy.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Allows at most one evolve of Infinite in each interval. This is not a consensus rule. Waiting addresses
/// take turns, and so do the accounts within each address. Only `interval_ms` and `wait_ms` are thread-safe.
class Pace {
 public:
  /// How long a turn waits for its owner, before it passes to the next in line.
  static constexpr std::chrono::milliseconds turn_timeout{2000};

  /// Zero is no pace.
  explicit Pace(std::chrono::milliseconds interval) : interval_(interval) {}

  [[nodiscard]] bool applies_to(const ledger::Transaction& transaction) const;
  /// A sender who is refused joins the line, or keeps their place in it. Requires `applies_to`.
  [[nodiscard]] Answer<void> admit(const ledger::Transaction& transaction, const IpAddress& address,
                                   Clock::time_point now);
  /// Call it when the last admitted transaction is accepted. Until then its sender keeps the turn.
  void record(Clock::time_point now);

  [[nodiscard]] std::uint64_t interval_ms() const { return static_cast<std::uint64_t>(interval_.count()); }
  /// The time until the next turn, whoever has it.
  [[nodiscard]] std::uint64_t wait_ms(Clock::time_point now) const;

 private:
  struct WaitingAddress {
    IpAddress address;
    std::deque<Account> accounts;
  };

  void drop_missed_turns(Clock::time_point now);
  /// Returns how many turns are certain to come before theirs, or nothing if the line is full.
  std::optional<std::size_t> join(const IpAddress& address, const Account& account);
  [[nodiscard]] Clock::time_point earliest_turn(std::size_t turns_ahead, Clock::time_point now) const;
  [[nodiscard]] tl::unexpected<Problem> refuse_for_now(std::string_view advice, std::uint64_t wait_ms) const;

  std::chrono::milliseconds interval_;
  std::atomic<Clock::time_point> next_turn_{};
  std::deque<WaitingAddress> line_;
};

}  // namespace node
