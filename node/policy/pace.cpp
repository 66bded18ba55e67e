#include "node/policy/pace.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace node {
namespace {

std::ptrdiff_t infinite_evolves(const ledger::Transaction& transaction) {
  return std::ranges::count(transaction.calls, Call(contract::Evolve{GameId::infinite}));
}

}  // namespace

Answer<void> Pace::admit(const ledger::Transaction& transaction, Clock::time_point now) const {
  if (interval_ms() == 0) return {};
  const std::ptrdiff_t evolves = infinite_evolves(transaction);
  if (evolves == 0 || (evolves == 1 && wait_ms(now) == 0)) return {};
  return decline(
      {Obstacle::rate_limited,
       fmt::format("this node evolves Infinite at most once in {} s; {}",
                   std::chrono::duration<double>(interval_).count(),
                   evolves == 1 ? "wait, then send it again" : "put one evolve in each transaction"),
       evolves == 1 ? wait_ms(now) : interval_ms()});
}

void Pace::record(const ledger::Transaction& accepted, Clock::time_point now) {
  if (interval_ms() > 0 && infinite_evolves(accepted) > 0) next_allowed_ = now + interval_;
}

std::uint64_t Pace::wait_ms(Clock::time_point now) const {
  const Clock::duration left = std::max(next_allowed_.load(), now) - now;
  return static_cast<std::uint64_t>(std::chrono::ceil<std::chrono::milliseconds>(left).count());
}

}  // namespace node
