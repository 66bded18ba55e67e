#pragma once

#include "client/api/vocabulary.hpp"

namespace client {

/// Follows one account's numbers through entries, with no other state. It knows all of them exactly but the
/// unused tokens, since an entry does not say whether a token that it sends was used.
class BalanceTracker {
 public:
  BalanceTracker(const Account& account, const contract::Holdings& start,
                 const contract::Parameters& parameters)
      : account_(account), parameters_(parameters), held_(start) {}

  /// Returns whether the transaction names the account.
  bool add(const contract::Transaction& transaction);
  /// Whether the account can have these numbers after the transactions so far.
  [[nodiscard]] bool allows(const contract::Holdings& held) const;

 private:
  Account account_;
  contract::Parameters parameters_;
  /// Its unused tokens leave out every transfer.
  contract::Holdings held_;
  std::uint64_t tokens_sent_ = 0;
  std::uint64_t tokens_received_ = 0;
};

}  // namespace client
