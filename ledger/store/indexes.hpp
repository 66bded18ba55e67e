#pragma once

#include <vector>

#include "ledger/format/entry.hpp"
#include "ledger/store/state_store.hpp"

namespace ledger {

struct GameRecord {
  GameId id = GameId::infinite;
  contract::Game now;
  std::uint64_t entry = 0;
  std::uint64_t start_population = 0;
  std::uint64_t players = 0;
  std::uint64_t lives_given = 0;
  std::uint64_t extinctions = 0;
};

struct RevivalRecord {
  std::uint64_t index = 0;
  contract::GiveLife call;
  std::uint64_t generation = 0;
  Account by;
  std::uint64_t entry = 0;
};

struct GenerationRecord {
  std::uint64_t generation = 0;
  life::Board board;
  std::optional<Account> evolved_by;
  std::uint64_t entry = 0;
  /// If not, it has no revivals to ask for.
  bool may_be_revived = false;
};

struct TokenRecord {
  TokenId id = 0;
  Account owner;
  Account minted_by;
  /// The index of the revival that used it.
  std::optional<std::uint64_t> revival;
};

/// Every question about history, which the `Indexer` prepares for. None scans a table that grows with
/// history. Hold a `Snapshot` across calls that must agree.
class Indexes {
 public:
  /// At most `count` keys, from `start` on in the list's own order.
  struct Window {
    std::uint64_t start;
    std::uint64_t count;
  };
  using Keys = std::vector<std::uint64_t>;

  Indexes(Database& database, contract::Parameters parameters)
      : database_(database), state_(database, parameters) {}

  [[nodiscard]] std::optional<GameRecord> game_record(GameId id) const;
  [[nodiscard]] std::optional<GenerationRecord> generation_record(const GameRecord& game,
                                                                  std::uint64_t generation) const;
  [[nodiscard]] std::optional<TokenRecord> token_record(TokenId id) const;
  [[nodiscard]] std::optional<RevivalRecord> revival_record(std::uint64_t index) const;
  [[nodiscard]] std::optional<std::uint64_t> population(GameId game, std::uint64_t generation) const;

  /// Requires the sender to have used that nonce.
  [[nodiscard]] Entry entry_of(const Account& sender, std::uint64_t nonce) const;
  /// The first receipt of a transaction that is in the log, which ends in the state `now`.
  [[nodiscard]] std::optional<Receipt> find_repeat(const Verified& transaction,
                                                   const contract::StateView& now) const;
  [[nodiscard]] std::optional<Entry> find_transaction(const Hash& id) const;

  /// Lowest first.
  [[nodiscard]] Keys tokens_of(const Account& owner, bool only_unused, Window window) const;
  [[nodiscard]] Keys entries_of_from(GameId game, Window window) const;
  [[nodiscard]] std::vector<RevivalRecord> revival_records(std::uint64_t generation, Window window) const;

  /// These go newest first.
  [[nodiscard]] Keys games_of(const Account& owner, Window window) const;
  [[nodiscard]] Keys entries_of(GameId game, Window window) const;
  [[nodiscard]] Keys revivals_of(std::uint64_t generation, Window window) const;

 private:
  /// 0, which no row has, for an account that the log has not named.
  [[nodiscard]] std::uint64_t number_of(const Account& account) const;
  [[nodiscard]] life::Board past_board(const GameRecord& game, std::uint64_t generation) const;

  Database& database_;
  StateStore state_;
};

}  // namespace ledger
