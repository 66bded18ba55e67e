#pragma once

#include "contract/base/limits.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// A game's statistics. The table `game_counts` has a row for each entry that changed them.
struct GameCounts {
  std::uint64_t players = 0;
  std::uint64_t lives_given = 0;
  std::uint64_t extinctions = 0;

  /// Their values just after that entry.
  [[nodiscard]] static GameCounts read(Database& database, GameId game,
                                       std::uint64_t entry = contract::limits::max_number) {
    Query row = database.query(
        "SELECT players, lives_given, extinctions FROM game_counts WHERE game = ? AND entry <= ? "
        "ORDER BY entry DESC LIMIT 1",
        game, entry);
    return row.next() ? GameCounts{row.number(0), row.number(1), row.number(2)} : GameCounts{};
  }

  /// Records that an entry added these amounts.
  void add_to(Database& database, GameId game, std::uint64_t entry) const {
    const GameCounts before = read(database, game);
    database.run("INSERT OR FAIL INTO game_counts VALUES (?, ?, ?, ?, ?)", game, entry,
                 before.players + players, before.lives_given + lives_given,
                 before.extinctions + extinctions);
  }
};

}  // namespace ledger
