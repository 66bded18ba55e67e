#pragma once

#include <map>
#include <set>

#include "ledger/format/transaction.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// Writes what only reads use: who did what and when, and old boards. No transition looks at any of it.
class Indexer {
 public:
  /// Who is acting, by the `StateStore`'s number, and in which entry.
  struct Author {
    std::optional<std::uint64_t> account;
    std::uint64_t entry = 0;
  };

  explicit Indexer(Database& database) : database_(database) {}

  void add_game(GameId id, const life::Board& start, std::uint64_t entry);
  /// Requires the transaction's tokens to be written.
  void add(const Verified& transaction, const contract::Changes& changes, const Author& author);
  /// Call this after every entry, with the size of the log. Now and then it indexes what is `recent`.
  void settle(std::uint64_t size);
  /// Some of its columns are in the rows of games, so call this once those are written.
  void flush();

 private:
  /// What to add to a game's row.
  struct Tally {
    std::uint64_t entry = 0;
    std::uint64_t start_population = 0;
    std::uint64_t players = 0;
    std::uint64_t lives_given = 0;
    std::uint64_t extinctions = 0;
  };

  void add_steps(std::span<const contract::Effect> run, const Author& author);
  void add_revival(const contract::Effect& effect, const Author& author);
  void add_player(GameId id, std::uint64_t account);

  Database& database_;
  std::map<GameId, Tally> tallies_;
  /// Some of those that `players` is known to hold.
  std::set<std::pair<GameId, std::uint64_t>> known_players_;
};

}  // namespace ledger
