#pragma once

#include <atomic>
#include <chrono>
#include <deque>

#include "ledger/format/transaction.hpp"
#include "node/core/address_policy.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// A node's own policy, and no rule of the ledger: at most one evolve of Infinite in each interval. Turns go
/// round the addresses that wait, and round the accounts within each. One thread admits and records; any may
/// ask how long to wait.
class Pace {
 public:
  using Clock = std::chrono::steady_clock;

  /// How long a turn is kept for the one whose it is.
  static constexpr std::chrono::milliseconds turn_timeout{2000};

  /// Zero is no pace.
  explicit Pace(std::chrono::milliseconds interval) : interval_(interval) {}

  [[nodiscard]] bool applies_to(const ledger::Transaction& transaction) const;
  /// Whoever is refused gets a place in line, or keeps it. Requires `applies_to`.
  [[nodiscard]] Answer<void> admit(const ledger::Transaction& transaction, const IpAddress& address,
                                   Clock::time_point now);
  /// What was admitted last has been accepted. Otherwise its turn is still held.
  void record(Clock::time_point now);

  [[nodiscard]] std::uint64_t interval_ms() const { return static_cast<std::uint64_t>(interval_.count()); }
  /// Until the next turn, whoever's it is.
  [[nodiscard]] std::uint64_t wait_ms(Clock::time_point now) const;

 private:
  struct WaitingAddress {
    IpAddress address;
    std::deque<Account> accounts;
  };

  void drop_missed_turns(Clock::time_point now);
  /// How many turns surely come before theirs. None if there is no room in the line.
  std::optional<std::size_t> join(const IpAddress& address, const Account& account);
  [[nodiscard]] Clock::time_point earliest_turn(std::size_t turns_ahead, Clock::time_point now) const;
  [[nodiscard]] tl::unexpected<Problem> refuse_for_now(std::string_view advice, std::uint64_t wait_ms) const;

  std::chrono::milliseconds interval_;
  std::atomic<Clock::time_point> next_turn_{};
  std::deque<WaitingAddress> line_;
};

}  // namespace node
