#pragma once

#include "client/api/vocabulary.hpp"

namespace client {

/// Computes one account's balances from transactions alone, without the rest of the state. The number of
/// unused tokens is only a range, because a transaction does not say whether a token that it sends was used.
class BalanceTracker {
 public:
  BalanceTracker(const Account& account, const contract::Holdings& start,
                 const contract::Parameters& parameters)
      : account_(account), parameters_(parameters), held_(start) {}

  /// Returns whether the transaction names the account.
  bool add(const contract::Transaction& transaction) {
    const bool is_sender = transaction.sender == account_;
    bool is_recipient = false;
    held_.nonce += is_sender ? 1 : 0;
    for (const Call& call : transaction.calls) {
      const contract::BalanceEffect effect = balance_effect_of(call);
      const std::uint64_t tokens = effect.transfer && effect.transfer->token ? 1 : 0;
      if (is_sender) {
        effect.apply_to(held_, parameters_);
        tokens_sent_ += tokens;
      }
      if (effect.transfer && effect.transfer->to == account_) {
        effect.transfer->add_to(held_);
        tokens_received_ += tokens;
        is_recipient = true;
      }
    }
    return is_sender || is_recipient;
  }

  /// Whether these balances are possible after the transactions so far.
  [[nodiscard]] bool allows(const contract::Holdings& held) const {
    // The subtraction is unsigned, so a count below the minimum wraps around to far above the maximum.
    const std::uint64_t above_minimum = held.unused_tokens - (held_.unused_tokens - tokens_sent_);
    return held.nonce == held_.nonce && held.credits == held_.credits && held.tokens == held_.tokens &&
           held.games == held_.games && above_minimum <= tokens_sent_ + tokens_received_;
  }

 private:
  Account account_;
  contract::Parameters parameters_;
  /// Its `unused_tokens` ignores transfers, which are counted below.
  contract::Holdings held_;
  std::uint64_t tokens_sent_ = 0;
  std::uint64_t tokens_received_ = 0;
};

}  // namespace client
