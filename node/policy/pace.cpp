#include "node/policy/pace.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace node {
namespace {

std::ptrdiff_t infinite_evolves(const ledger::Transaction& transaction) {
  return std::ranges::count(transaction.calls, Call(contract::Evolve{GameId::infinite}));
}

std::uint64_t milliseconds_until(Clock::time_point then, Clock::time_point now) {
  return static_cast<std::uint64_t>(
      std::chrono::ceil<std::chrono::milliseconds>(std::max(then, now) - now).count());
}

}  // namespace

bool Pace::applies_to(const ledger::Transaction& transaction) const {
  return interval_ms() > 0 && infinite_evolves(transaction) > 0;
}

Answer<void> Pace::admit(const ledger::Transaction& transaction, const IpAddress& address,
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
  return refuse_for_now(fmt::format("you are in line, and your turn is {} s away or more; send it again then",
                                    (wait + 999) / 1000),
                        wait);
}

void Pace::record(Clock::time_point now) {
  next_turn_ = now + interval_;
  if (line_.empty()) return;
  WaitingAddress served = std::move(line_.front());
  line_.pop_front();
  served.accounts.pop_front();
  if (!served.accounts.empty()) line_.push_back(std::move(served));
}

std::uint64_t Pace::wait_ms(Clock::time_point now) const { return milliseconds_until(next_turn_, now); }

// A missed turn also takes an interval. Otherwise those behind it would be due earlier than they were told.
void Pace::drop_missed_turns(Clock::time_point now) {
  while (!line_.empty() && now >= next_turn_.load() + turn_timeout) {
    line_.pop_front();
    if (!line_.empty()) next_turn_ = next_turn_.load() + std::max(interval_, turn_timeout);
  }
}

std::optional<std::size_t> Pace::join(const IpAddress& address, const Account& account) {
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

Clock::time_point Pace::earliest_turn(std::size_t turns_ahead, Clock::time_point now) const {
  const Clock::time_point first = next_turn_;
  if (turns_ahead == 0) return first;
  // The first turn may be taken as soon as it can be, or it may run out.
  const Clock::time_point second =
      std::min(std::max(first, now) + interval_, first + std::max(interval_, turn_timeout));
  return second + interval_ * static_cast<Clock::rep>(turns_ahead - 1);
}

tl::unexpected<Problem> Pace::refuse_for_now(std::string_view advice, std::uint64_t wait_ms) const {
  return decline({RequestError::rate_limited,
                  fmt::format("this node evolves Infinite at most once in {} s; {}",
                              std::chrono::duration<double>(interval_).count(), advice),
                  wait_ms});
}

}  // namespace node
