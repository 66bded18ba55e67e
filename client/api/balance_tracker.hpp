#pragma once

#include "client/api/vocabulary.hpp"

namespace client {

/// Follows one account's numbers through entries, with no other state. It knows all of them exactly but the
/// unused tokens, since an entry does not say whether a token that it sends was used.
class BalanceTracker {
 public:
  BalanceTracker(const Account& account, const contract::Holdings& start, std::uint64_t spawn_cost);

  /// Whether the transaction names the account.
  bool add(const contract::Transaction& transaction);
  [[nodiscard]] bool allows(const contract::Holdings& held) const;

 private:
  void add_own(const Call& call);

  Account account_;
  std::uint64_t spawn_cost_;
  /// Its unused tokens leave out every transfer.
  contract::Holdings held_;
  std::uint64_t tokens_sent_ = 0;
  std::uint64_t tokens_received_ = 0;
};

}  // namespace client
