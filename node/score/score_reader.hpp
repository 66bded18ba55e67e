#pragma once

#include "ledger/store/sqlite.hpp"
#include "node/score/ranking.hpp"

namespace node {

/// What is known of a Creator game so far.
struct Score {
  std::uint64_t rule = 0;
  std::optional<Account> owner;
  std::optional<std::uint64_t> copy_of;
  std::uint64_t generation = 0;
  std::optional<std::uint64_t> lifespan;
  /// JSON, or empty.
  std::string fate;
};

struct Tally {
  Account account;
  std::uint64_t steps = 0;
  std::uint64_t lives = 0;
};

/// The queries on scores.db, which the `ScoreWriter` writes.
class ScoreReader {
 public:
  explicit ScoreReader(ledger::Database& database) : database_(database) {}

  [[nodiscard]] std::optional<Score> score(std::uint64_t game) const {
    ledger::Query row = database_.query(
        "SELECT rule, owner, copy_of, generation, lifespan, fate FROM games WHERE game = ?", game);
    if (!row.next()) return std::nullopt;
    return Score{row.number(0), row.fixed_or_null<Account>(1), row.number_or_null(2),
                 row.number(3), row.number_or_null(4),         std::string(row.bytes(5))};
  }

  [[nodiscard]] std::optional<std::uint64_t> first_with_shape(const Hash& shape) const {
    return database_.number("SELECT game FROM shapes WHERE shape = ?", shape);
  }

  [[nodiscard]] std::vector<Place> places(const Ranking& ranking, const Place& from,
                                          std::uint64_t count) const {
    ledger::Query rows = database_.query(
        "SELECT shortfall, key FROM places WHERE ranking = ? AND (shortfall, key) >= (?, ?) "
        "ORDER BY shortfall, key LIMIT ?",
        ranking.id(), from.shortfall(), from.key, count);
    std::vector<Place> found;
    while (rows.next()) found.push_back({limits::max_number - rows.number(0), rows.number(1)});
    return found;
  }

  /// How many games are ranked by lifespan under the rule, and how many of those are ahead of a place.
  [[nodiscard]] std::uint64_t ranked(std::uint64_t rule) const { return lasting(rule, 0); }

  [[nodiscard]] std::uint64_t ahead_of(std::uint64_t rule, const Place& place) const {
    const auto equals =
        database_.number("SELECT count(*) FROM places WHERE ranking = ? AND shortfall = ? AND key < ?",
                         Ranking{Ranking::By::lifespan, rule}.id(), place.shortfall(), place.key);
    return lasting(rule, place.score + 1) + equals.value_or(0);
  }

  /// How many ranked games live at least that long.
  [[nodiscard]] std::uint64_t lasting(std::uint64_t rule, std::uint64_t lifespan) const {
    return database_
        .number("SELECT sum(games) FROM lifespans WHERE rule = ? AND lifespan >= ?", rule, lifespan)
        .value_or(0);
  }

  [[nodiscard]] std::optional<std::uint64_t> player_key(const Account& account) const {
    return database_.number("SELECT player FROM players WHERE account = ?", account);
  }

  [[nodiscard]] Tally tally(std::uint64_t player_key) const {
    ledger::Query row =
        database_.query("SELECT account, steps, lives FROM players WHERE player = ?", player_key);
    if (!row.next()) database_.damaged("it ranks a player that it does not have");
    return {row.fixed<Account>(0), row.number(1), row.number(2)};
  }

  /// The account's best place in the ranking by lifespan.
  [[nodiscard]] std::optional<Place> best_of(const Account& account, std::uint64_t rule) const {
    ledger::Query row =
        database_.query("SELECT lifespan, game FROM bests WHERE account = ? AND rule = ?", account, rule);
    return row.next() ? std::optional(Place{row.number(0), row.number(1)}) : std::nullopt;
  }

 private:
  ledger::Database& database_;
};

}  // namespace node
