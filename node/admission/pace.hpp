#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>

#include "ledger/format/entry.hpp"
#include "node/core/client_identifier.hpp"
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

  [[nodiscard]] bool applies_to(const ledger::Transaction& transaction) const {
    return interval_ms() > 0 && infinite_evolves(transaction) > 0;
  }

  /// A sender who is refused joins the line, or keeps their place in it. Requires `applies_to`.
  [[nodiscard]] OrProblem<void> admit(const ledger::Transaction& transaction, const IpAddress& address,
                                      Clock::time_point now) {
    if (infinite_evolves(transaction) > 1)
      return refuse_for_now("put one evolve in each transaction", interval_ms());
    drop_missed_turns(now);
    const bool is_due = now >= next_turn_.load();
    if (is_due && line_.empty()) return {};

    const std::optional<std::size_t> turns_ahead = join(address, transaction.sender);
    if (!turns_ahead) return refuse_for_now("the line is full, so wait, then send it again", interval_ms());
    if (is_due && turns_ahead == 0) return {};
    const std::uint64_t wait = milliseconds_until(earliest_turn(*turns_ahead, now), now);
    return refuse_for_now(
        fmt::format("you are in line, and your turn is {} s away or more; send it again then",
                    (wait + 999) / 1000),
        wait);
  }

  /// Call it when the last admitted transaction is accepted. Until then its sender keeps the turn.
  void record(Clock::time_point now) {
    next_turn_ = now + interval_;
    if (line_.empty()) return;
    WaitingAddress served = std::move(line_.front());
    line_.pop_front();
    served.accounts.pop_front();
    if (!served.accounts.empty()) line_.push_back(std::move(served));
  }

  [[nodiscard]] std::uint64_t interval_ms() const { return static_cast<std::uint64_t>(interval_.count()); }

  /// The time until the next turn, whoever has it.
  [[nodiscard]] std::uint64_t wait_ms(Clock::time_point now) const {
    return milliseconds_until(next_turn_, now);
  }

 private:
  static std::ptrdiff_t infinite_evolves(const ledger::Transaction& transaction) {
    return std::ranges::count(transaction.calls, Call(contract::Evolve{GameId::infinite}));
  }

  static std::uint64_t milliseconds_until(Clock::time_point then, Clock::time_point now) {
    return static_cast<std::uint64_t>(
        std::chrono::ceil<std::chrono::milliseconds>(std::max(then, now) - now).count());
  }

  struct WaitingAddress {
    IpAddress address;
    std::deque<Account> accounts;
  };

  // A missed turn also takes an interval. Otherwise those behind it would be due earlier than they were told.
  void drop_missed_turns(Clock::time_point now) {
    while (!line_.empty() && now >= next_turn_.load() + turn_timeout) {
      line_.pop_front();
      if (!line_.empty()) next_turn_ = next_turn_.load() + std::max(interval_, turn_timeout);
    }
  }

  /// Returns how many turns are certain to come before theirs, or nothing if the line is full.
  std::optional<std::size_t> join(const IpAddress& address, const Account& account) {
    auto waiting = std::ranges::find(line_, address, &WaitingAddress::address);
    if (waiting == line_.end()) {
      if (line_.size() == limits::addresses_in_line) return std::nullopt;
      waiting = line_.insert(waiting, {address});
    }
    std::deque<Account>& accounts = waiting->accounts;
    const auto place = static_cast<std::size_t>(std::ranges::find(accounts, account) - accounts.begin());
    if (place == limits::address_accounts_in_line) return std::nullopt;
    if (place == accounts.size()) accounts.push_back(account);
    // Every address in line goes once before any goes twice. Other addresses may not need a second turn.
    return place == 0 ? static_cast<std::size_t>(waiting - line_.begin()) : line_.size() + place - 1;
  }

  [[nodiscard]] Clock::time_point earliest_turn(std::size_t turns_ahead, Clock::time_point now) const {
    const Clock::time_point first = next_turn_;
    if (turns_ahead == 0) return first;
    // The first turn may be taken as soon as it can be, or it may run out.
    const Clock::time_point second =
        std::min(std::max(first, now) + interval_, first + std::max(interval_, turn_timeout));
    return second + interval_ * static_cast<Clock::rep>(turns_ahead - 1);
  }

  [[nodiscard]] tl::unexpected<Problem> refuse_for_now(std::string_view advice, std::uint64_t wait_ms) const {
    return fail_with({RequestError::rate_limited,
                      fmt::format("this node evolves Infinite at most once in {} s; {}",
                                  std::chrono::duration<double>(interval_).count(), advice),
                      wait_ms});
  }

  std::chrono::milliseconds interval_;
  std::atomic<Clock::time_point> next_turn_{};
  std::deque<WaitingAddress> line_;
};

}  // namespace node
