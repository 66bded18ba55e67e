#pragma once

#include <map>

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
  void add(const Verified& transaction, const contract::Changes& changes, const Author& author);
  /// Some of its columns are in the rows of games and tokens, so call this once those are written.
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

  void add_generation(GameId id, std::uint64_t generation, const life::Board& board, const Author& author);
  void add_revival(const contract::Effect& effect, const Author& author);
  void add_id(const Hash& id, std::uint64_t entry);

  Database& database_;
  std::map<GameId, Tally> tallies_;
  /// The tokens that were sent or used, each with the revival that used it.
  std::map<TokenId, std::optional<std::uint64_t>> handled_tokens_;
};

}  // namespace ledger
