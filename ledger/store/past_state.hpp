#pragma once

#include "ledger/store/indexes.hpp"

namespace ledger {

/// The state just after one entry was applied, from the tables that the `Indexer` writes. Nothing is
/// replayed, so the work does not grow with the log. Requires the log to have that entry.
class PastState {
 public:
  PastState(Database& database, const StateStore& state, const Indexes& indexes, std::uint64_t entry)
      : database_(database), state_(state), indexes_(indexes), entry_(entry) {}

  [[nodiscard]] contract::Holdings holdings(const Account& account) const;
  [[nodiscard]] contract::KeyList keys(const Account& account) const;
  [[nodiscard]] std::optional<GameRecord> game_record(GameId id) const;
  [[nodiscard]] std::optional<TokenRecord> token_record(TokenId id) const;
  /// In ascending order. The search passes over only tokens that the owner received or sent away later.
  [[nodiscard]] Indexes::Found tokens_of(const Account& owner, bool only_unused,
                                         Indexes::Window window) const;

 private:
  [[nodiscard]] std::uint64_t generation_of(GameId id) const;
  /// The tokens that the account used or sent away in a later entry, in ascending order.
  [[nodiscard]] Indexes::Keys tokens_spent_later(const Account& account, Indexes::Window window) const;

  Database& database_;
  const StateStore& state_;
  const Indexes& indexes_;
  std::uint64_t entry_;
};

}  // namespace ledger
