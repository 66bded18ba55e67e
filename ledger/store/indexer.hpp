#pragma once

#include <map>

#include "ledger/store/indexes.hpp"

namespace ledger {

/// The derived tables, under the one thread that writes them. Accounts and games change with almost every
/// transaction, so they are kept in a bounded cache and written at `flush`.
///
/// What it writes depends only on the log, never on when it was flushed: an audit compares row for row.
class State final : public Reader {
 public:
  enum class Keep {
    everything,
    /// Accounts, games and tokens, which is all that judging a transaction needs.
    consensus_only,
  };

  State(Database& database, contract::Parameters parameters, Keep keep)
      : Reader(database, parameters), keep_(keep) {}

  [[nodiscard]] std::uint64_t credits(const Account& account) const override {
    return holdings(account).credits;
  }
  [[nodiscard]] std::optional<contract::Game> game(GameId id) const override;
  [[nodiscard]] AccountRecord holdings(const Account& account) const;

  void record_genesis();
  /// Requires `changes` to be the transaction's, over this state.
  void record(std::uint64_t entry, const Verified& transaction, const contract::Changes& changes);

  /// Call before a commit, and before using any `Reader` method that is not overridden here.
  void flush();
  /// Call after a rollback.
  void forget();

 private:
  template <typename Value>
  struct Cached {
    Value record;
    bool dirty = false;
  };
  /// Who is acting, and in which entry.
  struct Author {
    std::uint64_t entry;
    std::optional<std::uint64_t> account;
  };

  [[nodiscard]] Cached<GameRecord>* find_game(GameId id) const;
  AccountRecord& edit(const Account& account);
  GameRecord& edit(GameId id);

  void add_game(GameId id, const contract::Game& start, const Author& author);
  void add_generation(GameId id, std::uint64_t generation, const life::Board& board, const Author& author);
  void record_step(const contract::Effect& effect, const Author& author);
  std::uint64_t record_revival(const contract::Effect& effect, const Author& author);
  void record_token(TokenId id, const contract::Token& token, std::optional<TokenRecord> before,
                    std::optional<std::uint64_t> revival, const Author& author);
  void index_transaction(const Verified& transaction, const contract::Changes& changes, const Author& author);

  Keep keep_;
  mutable std::map<Account, Cached<AccountRecord>> accounts_;
  mutable std::map<GameId, Cached<GameRecord>> games_;
  std::vector<Cached<AccountRecord>*> dirty_accounts_;
  std::vector<Cached<GameRecord>*> dirty_games_;
};

}  // namespace ledger
