#include "node/score/score_reader.hpp"

namespace node {

using ledger::Query;

std::optional<Score> ScoreReader::score(std::uint64_t game) const {
  Query row = database_.query(
      "SELECT rule, owner, copy_of, generation, lifespan, fate FROM games WHERE game = ?", game);
  if (!row.next()) return std::nullopt;
  return Score{row.number(0), row.fixed_or_null<Account>(1), row.number_or_null(2),
               row.number(3), row.number_or_null(4),         std::string(row.bytes(5))};
}

std::optional<std::uint64_t> ScoreReader::first_with_shape(const Hash& shape) const {
  return database_.number("SELECT game FROM shapes WHERE shape = ?", shape);
}

std::vector<Place> ScoreReader::places(const Ranking& ranking, const Place& from, std::uint64_t count) const {
  Query rows = database_.query(
      "SELECT shortfall, key FROM places WHERE ranking = ? AND (shortfall, key) >= (?, ?) "
      "ORDER BY shortfall, key LIMIT ?",
      ranking.id(), from.shortfall(), from.key, count);
  std::vector<Place> found;
  while (rows.next()) found.push_back({limits::max_number - rows.number(0), rows.number(1)});
  return found;
}

std::uint64_t ScoreReader::ahead_of(std::uint64_t rule, const Place& place) const {
  const auto equals =
      database_.number("SELECT count(*) FROM places WHERE ranking = ? AND shortfall = ? AND key < ?",
                       Ranking{Ranking::By::lifespan, rule}.id(), place.shortfall(), place.key);
  return lasting(rule, place.score + 1) + equals.value_or(0);
}

std::uint64_t ScoreReader::lasting(std::uint64_t rule, std::uint64_t lifespan) const {
  return database_.number("SELECT sum(games) FROM lifespans WHERE rule = ? AND lifespan >= ?", rule, lifespan)
      .value_or(0);
}

std::optional<std::uint64_t> ScoreReader::player_key(const Account& account) const {
  return database_.number("SELECT player FROM players WHERE account = ?", account);
}

Tally ScoreReader::tally(std::uint64_t player_key) const {
  Query row = database_.query("SELECT account, steps, lives FROM players WHERE player = ?", player_key);
  if (!row.next()) database_.damaged("it ranks a player that it does not have");
  return {row.fixed<Account>(0), row.number(1), row.number(2)};
}

std::optional<Place> ScoreReader::best_of(const Account& account, std::uint64_t rule) const {
  Query row =
      database_.query("SELECT lifespan, game FROM bests WHERE account = ? AND rule = ?", account, rule);
  return row.next() ? std::optional(Place{row.number(0), row.number(1)}) : std::nullopt;
}

}  // namespace node
