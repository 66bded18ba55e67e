#include "node/score/score_writer.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace node {
namespace {

using By = Ranking::By;

/// Raise it when a table, a shape or a fate changes: a file of any other version is made again.
constexpr std::uint64_t scores_version = 1;

constexpr const char* score_tables = R"(
CREATE TABLE progress (id INTEGER PRIMARY KEY, log_size INTEGER, last_entry BLOB, tallied_entries INTEGER,
  entered_games INTEGER, judged_games INTEGER);
INSERT INTO progress VALUES (0, 0, zeroblob(32), 0, 0, 0);
CREATE TABLE games (game INTEGER PRIMARY KEY, rule INTEGER, owner BLOB, copy_of INTEGER, generation INTEGER,
  lifespan INTEGER, fate TEXT);
CREATE TABLE shapes (shape BLOB PRIMARY KEY, game INTEGER) WITHOUT ROWID;
CREATE TABLE waiting (stage INTEGER, game INTEGER, PRIMARY KEY (stage, game)) WITHOUT ROWID;
CREATE TABLE rules (rule INTEGER PRIMARY KEY, games INTEGER);
CREATE TABLE lifespans (rule INTEGER, lifespan INTEGER, games INTEGER,
  PRIMARY KEY (rule, lifespan)) WITHOUT ROWID;
CREATE TABLE players (player INTEGER PRIMARY KEY, account BLOB UNIQUE, steps INTEGER, lives INTEGER);
CREATE TABLE bests (account BLOB, rule INTEGER, lifespan INTEGER, game INTEGER,
  PRIMARY KEY (account, rule)) WITHOUT ROWID;
CREATE TABLE places (ranking INTEGER, shortfall INTEGER, key INTEGER,
  PRIMARY KEY (ranking, shortfall, key)) WITHOUT ROWID;
)";

}  // namespace

ScoreWriter::ScoreWriter(const fs::path& file) : database_(file, ledger::Database::Mode::read_write) {
  database_.execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 16000000;"
      "PRAGMA cache_size = -8192; PRAGMA secure_delete = OFF");
  if (database_.number("SELECT count(*) FROM sqlite_schema") == 0)
    database_.execute(
        fmt::format("BEGIN; PRAGMA user_version = {}; {} COMMIT", scores_version, score_tables));
  if (database_.number("PRAGMA user_version") != scores_version) database_.damaged("it has another version");

  database_.run("BEGIN");
  ledger::Query row = database_.query(
      "SELECT log_size, last_entry, tallied_entries, entered_games, judged_games FROM progress WHERE id = 0");
  if (!row.next()) database_.damaged("its progress is missing");
  progress_ = {row.number(0), row.fixed<Hash>(1), row.number(2), row.number(3), row.number(4)};
}

void ScoreWriter::enter(const contract::Game& game, const Hash& shape) {
  const std::uint64_t index = progress_.entered_games++;
  const std::uint64_t rule = rule_key(game.rule);
  const std::optional<std::uint64_t> copy_of = reader_.first_with_shape(shape);
  database_.run("INSERT INTO games VALUES (?, ?, ?, ?, ?, NULL, NULL)", index, rule, game.owner, copy_of,
                game.generation);
  database_.run("INSERT INTO waiting VALUES (0, ?)", index);
  put({By::newest, rule}, {index, index});
  if (copy_of) return;

  database_.run("INSERT INTO shapes VALUES (?, ?)", shape, index);
  put({By::generations, rule}, {game.generation, index});
  const std::uint64_t earlier = database_.number("SELECT games FROM rules WHERE rule = ?", rule).value_or(0);
  database_.run("INSERT OR REPLACE INTO rules VALUES (?, ?)", rule, earlier + 1);
  raise({By::games}, {earlier, rule}, earlier + 1);
}

std::optional<std::uint64_t> ScoreWriter::waiting_in(std::uint64_t stage, End end) {
  return database_.number(end == End::oldest ? "SELECT min(game) FROM waiting WHERE stage = ?"
                                             : "SELECT max(game) FROM waiting WHERE stage = ?",
                          stage);
}

void ScoreWriter::promote(std::uint64_t game, std::uint64_t from_stage) {
  database_.run("UPDATE waiting SET stage = stage + 1 WHERE stage = ? AND game = ?", from_stage, game);
}

void ScoreWriter::judge(std::uint64_t game, std::uint64_t stage, const client::lab::FateReport& outlook) {
  const std::optional<client::lab::Cycle>& cycle = outlook.fate.cycle;
  database_.run("DELETE FROM waiting WHERE stage = ? AND game = ?", stage, game);
  database_.run("UPDATE games SET lifespan = ?, fate = ? WHERE game = ?",
                cycle ? std::optional(cycle->lifespan) : std::nullopt, ledger::dump(to_json(outlook)), game);
  progress_.judged_games += 1;

  const std::optional<Score> score = reader_.score(game);
  if (!score) database_.damaged("it lists a waiting game that it does not have");
  if (score->copy_of) return;
  if (!cycle) return put({By::unsettled, score->rule}, {0, game});
  put({By::period, score->rule}, {cycle->period, game});
  rank_by_lifespan(*score, {cycle->lifespan, game});
}

void ScoreWriter::rank_by_lifespan(const Score& game, const Place& place) {
  put({By::lifespan, game.rule}, place);
  database_.run("INSERT INTO lifespans VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET games = games + 1",
                game.rule, place.score);
  if (!game.owner) return;

  const std::optional<Place> best = reader_.best_of(*game.owner, game.rule);
  if (best && best->is_ahead_of(place)) return;
  if (best) remove({By::best, game.rule}, *best);
  put({By::best, game.rule}, place);
  database_.run("INSERT OR REPLACE INTO bests VALUES (?, ?, ?, ?)", *game.owner, game.rule, place.score,
                place.key);
}

void ScoreWriter::set_generation(std::uint64_t game, std::uint64_t generation) {
  const std::optional<Score> score = reader_.score(game);
  if (!score || score->copy_of) return;
  database_.run("UPDATE games SET generation = ? WHERE game = ?", generation, game);
  raise({By::generations, score->rule}, {score->generation, game}, generation);
}

void ScoreWriter::add(const Tally& more, std::uint64_t entry) {
  const std::optional<std::uint64_t> known = reader_.player_key(more.account);
  const Tally before = known ? reader_.tally(*known) : Tally{};
  const std::uint64_t key = known.value_or(entry);
  database_.run(
      "INSERT INTO players VALUES (?1, ?2, ?3, ?4) ON CONFLICT (player) DO UPDATE SET steps = ?3, lives = ?4",
      key, more.account, before.steps + more.steps, before.lives + more.lives);
  raise({By::steps}, {before.steps, key}, before.steps + more.steps);
  raise({By::lives}, {before.lives, key}, before.lives + more.lives);
}

void ScoreWriter::commit(std::uint64_t log_size, const Hash& last_entry) {
  progress_.log_size = log_size;
  progress_.last_entry = last_entry;
  database_.run("INSERT OR REPLACE INTO progress VALUES (0, ?, ?, ?, ?, ?)", log_size, last_entry,
                progress_.tallied_entries, progress_.entered_games, progress_.judged_games);
  database_.run("COMMIT");
  database_.run("BEGIN");
}

void ScoreWriter::put(const Ranking& ranking, const Place& place) {
  database_.run("INSERT INTO places VALUES (?, ?, ?)", ranking.id(), place.shortfall(), place.key);
}

void ScoreWriter::remove(const Ranking& ranking, const Place& place) {
  database_.run("DELETE FROM places WHERE ranking = ? AND shortfall = ? AND key = ?", ranking.id(),
                place.shortfall(), place.key);
}

void ScoreWriter::raise(const Ranking& ranking, const Place& from, std::uint64_t to_score) {
  if (to_score == from.score) return;
  remove(ranking, from);
  put(ranking, {to_score, from.key});
}

}  // namespace node
