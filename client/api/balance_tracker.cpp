#include "client/api/balance_tracker.hpp"

namespace client {

BalanceTracker::BalanceTracker(const Account& account, const contract::Holdings& start,
                               std::uint64_t spawn_cost)
    : account_(account), spawn_cost_(spawn_cost), held_(start) {}

bool BalanceTracker::add(const contract::Transaction& transaction) {
  bool named = transaction.sender == account_;
  held_.nonce += named ? 1 : 0;
  for (const Call& call : transaction.calls) {
    if (transaction.sender == account_) add_own(call);
    if (const auto* gift = std::get_if<contract::SendCredits>(&call);
        gift != nullptr && gift->to == account_) {
      held_.credits += gift->amount;
      named = true;
    }
    if (const auto* gift = std::get_if<contract::SendToken>(&call); gift != nullptr && gift->to == account_) {
      held_.tokens += 1;
      tokens_received_ += 1;
      named = true;
    }
  }
  return named;
}

void BalanceTracker::add_own(const Call& call) {
  if (const auto* evolve = std::get_if<contract::Evolve>(&call)) {
    const std::uint64_t minted = evolve->game == GameId::infinite ? 1 : 0;
    held_.tokens += minted;
    held_.unused_tokens += minted;
    held_.credits += 1 - minted;
  } else if (std::holds_alternative<contract::GiveLife>(call)) {
    held_.unused_tokens -= 1;
  } else if (std::holds_alternative<contract::Spawn>(call)) {
    held_.credits -= spawn_cost_;
    held_.games += 1;
  } else if (std::holds_alternative<contract::SendToken>(call)) {
    held_.tokens -= 1;
    tokens_sent_ += 1;
  } else if (const auto* gift = std::get_if<contract::SendCredits>(&call)) {
    held_.credits -= gift->amount;
  }
}

bool BalanceTracker::allows(const contract::Holdings& held) const {
  // Unsigned, so that a count below the least wraps round to far above the most.
  const std::uint64_t above_least = held.unused_tokens - (held_.unused_tokens - tokens_sent_);
  return held.nonce == held_.nonce && held.credits == held_.credits && held.tokens == held_.tokens &&
         held.games == held_.games && above_least <= tokens_sent_ + tokens_received_;
}

}  // namespace client
