#pragma once

#include <map>
#include <set>

#include "ledger/format/entry.hpp"
#include "ledger/store/game_counts.hpp"
#include "ledger/store/state_store.hpp"

namespace ledger {

/// Writes the history tables that the API reads through `Indexes`, `EntrySearch` and `PastState`: past boards
/// and balances, who played what, and which entry holds each transaction. The transition never reads them.
class Indexer {
 public:
  /// A transaction's sender, by its account number in the `StateStore`, and the index of its entry.
  struct Author {
    std::uint64_t account = 0;
    std::uint64_t entry = 0;
  };

  Indexer(Database& database, const StateStore& state) : database_(database), state_(state) {}

  /// Records a new game's first generation.
  void add_game(GameId id, const life::Board& start, std::uint64_t entry, std::uint64_t found);
  /// Records one transaction. Requires that the `StateStore` has written its tokens.
  void add(const Verified& transaction, const contract::Changes& changes, const Author& author);
  /// Call this after every entry, with the size of the log. At fixed sizes, it copies rows in bulk from the
  /// table `recent` to the sorted tables.
  void index_recent(std::uint64_t size);
  /// Writes the origins of new games to the table `games`. Call it after the `StateStore` has written those
  /// rows.
  void flush();

 private:
  struct Origin {
    GameId game = GameId::infinite;
    std::uint64_t entry = 0;
    std::uint64_t found = 0;
    std::uint64_t start_population = 0;
  };

  void add_steps(std::span<const contract::Effect> run, const Author& author);
  void add_revival(const contract::Effect& effect, const Author& author);
  void add_player(GameId id, std::uint64_t account);
  void add_accounts(const Verified& transaction, const contract::Diff& diff, const Author& author);
  void add_spent_token(TokenId id, const Author& author);

  Database& database_;
  const StateStore& state_;
  std::vector<Origin> origins_;
  /// What the current transaction adds to the counts of games.
  std::map<GameId, GameCounts> counters_;
  /// A bounded cache of rows that are already in the table `players`.
  std::set<std::pair<GameId, std::uint64_t>> known_players_;
};

}  // namespace ledger
