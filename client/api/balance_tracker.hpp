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
  bool add(const contract::Transaction& transaction);
  /// Whether these balances are possible after the transactions so far.
  [[nodiscard]] bool allows(const contract::Holdings& held) const;

 private:
  Account account_;
  contract::Parameters parameters_;
  /// Its `unused_tokens` ignores transfers, which are counted below.
  contract::Holdings held_;
  std::uint64_t tokens_sent_ = 0;
  std::uint64_t tokens_received_ = 0;
};

}  // namespace client
