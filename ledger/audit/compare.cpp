#include "ledger/audit/compare.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

struct Table {
  const char* name;
  int key_columns;
  const char* scan;
  /// Gives a replay's rows the same shape.
  const char* replay_scan = scan;
};

constexpr auto tables_of_version_2 = std::to_array<Table>({
    {"accounts", 1, "SELECT * FROM accounts ORDER BY 1"},
    {"games", 1, "SELECT * FROM games ORDER BY 1"},
    {"tokens", 1, "SELECT * FROM tokens ORDER BY 1"},
    {"directory", 1, "SELECT * FROM directory ORDER BY 1"},
    {"transactions", 2, "SELECT * FROM transactions ORDER BY 1, 2"},
    {"generations", 2, "SELECT * FROM generations ORDER BY 1, 2"},
    {"recent", 1, "SELECT * FROM recent ORDER BY 1"},
});

static_assert(schema::board_interval == 16 && schema::population_digits == 5,
              "as the queries below have them");
constexpr auto tables_of_version_1 = std::to_array<Table>({
    {"accounts", 1, "SELECT * FROM accounts ORDER BY 1",
     "SELECT account, key, nonce, credits, tokens, unused_tokens, games FROM accounts ORDER BY 1"},
    {"games", 1, "SELECT * FROM games ORDER BY 1",
     "WITH starts AS MATERIALIZED (SELECT number AS game, substr(name, 2) AS start_hash FROM directory "
     "WHERE substr(name, 1, 1) = CAST('s' AS BLOB)) "
     "SELECT game, owner, rule, entry, start_hash, start_population, generation, players, lives_given, "
     "extinctions, board FROM games LEFT JOIN starts USING (game) ORDER BY 1"},
    {"tokens", 1, "SELECT * FROM tokens ORDER BY 1",
     "WITH RECURSIVE ids (token) AS (VALUES (1) UNION ALL "
     "SELECT token + 1 FROM ids WHERE token < (SELECT max(last) FROM tokens)) "
     "SELECT token, owner, (SELECT evolved_by FROM generations WHERE game = -1 AND generation >= token "
     "ORDER BY generation LIMIT 1) AS minted_by, revival FROM ids CROSS JOIN tokens "
     "ON last = (SELECT min(last) FROM tokens WHERE last >= token) WHERE token > 1"},
    {"generations", 2, "SELECT * FROM generations ORDER BY 1, 2",
     "WITH RECURSIVE steps (back) AS (VALUES (0) UNION ALL SELECT back + 1 FROM steps WHERE back < 15) "
     "SELECT game, generation - back AS generation, evolved_by, entry, "
     "iif(back, CAST(substr(earlier, -5 * back, 5) AS INTEGER), population) AS population, "
     "iif(back, NULL, board) AS board FROM generations CROSS JOIN steps ON 5 * back <= length(earlier) "
     "ORDER BY 1, 2"},
    {"transactions", 2, "SELECT * FROM transactions ORDER BY 1, 2",
     "SELECT * FROM transactions UNION SELECT sender, nonce, entry FROM recent ORDER BY 1, 2"},
    {"recent_ids", 1, "SELECT * FROM recent_ids ORDER BY 1", "SELECT entry, prefix FROM recent ORDER BY 1"},
});

constexpr auto history_tables = std::to_array<Table>({
    {"revivals", 1, "SELECT * FROM revivals ORDER BY 1"},
    {"players", 2, "SELECT * FROM players ORDER BY 1, 2"},
    {"game_entries", 2, "SELECT * FROM game_entries ORDER BY 1, 2"},
    {"settled_ids", 3, "SELECT * FROM settled_ids ORDER BY 1, 2, 3"},
});

std::string key_of(const Table& table, const Query& row) {
  std::string key;
  for (int column = 0; column < table.key_columns; ++column) {
    key += fmt::format("{}{} {}", column == 0 ? "" : ", ", row.column_name(column), row.quoted(column));
  }
  return key;
}

std::optional<std::string> compare(const Table& table, Database& stored_tables, Database& replayed_tables) {
  Query stored = stored_tables.query(table.scan);
  Query replayed = replayed_tables.query(table.replay_scan);
  while (replayed.next()) {
    if (!stored.next()) return fmt::format("table {} lacks {}", table.name, key_of(table, replayed));
    if (stored.column_count() != replayed.column_count())
      return fmt::format("table {} has other columns", table.name);
    for (int column = 0; column < replayed.column_count(); ++column) {
      if (replayed.same_value(column, stored)) continue;
      if (column < table.key_columns) {
        return fmt::format("table {} has {} where the replay has {}", table.name, key_of(table, stored),
                           key_of(table, replayed));
      }
      return fmt::format("table {}, {}: {} is {}, but the replay gives {}", table.name,
                         key_of(table, replayed), replayed.column_name(column), stored.quoted(column),
                         replayed.quoted(column));
    }
  }
  if (stored.next())
    return fmt::format("table {} has {}, and the replay does not", table.name, key_of(table, stored));
  return std::nullopt;
}

}  // namespace

std::optional<std::string> compare_tables(Database& stored, Database& replayed) {
  try {
    using List = std::span<const Table>;
    const List own = schema::is_outdated(stored) ? List(tables_of_version_1) : List(tables_of_version_2);
    for (const List tables : {own, List(history_tables)}) {
      for (const Table& table : tables) {
        if (auto difference = compare(table, stored, replayed)) return difference;
      }
    }
  } catch (const Corruption& damage) {
    return damage.what();
  }
  return std::nullopt;
}

std::optional<std::string> check_structure(Database& stored) {
  try {
    schema::require_exact(stored);
    Query check = stored.query("PRAGMA integrity_check(1)");
    if (check.next() && check.bytes(0) != "ok")
      return fmt::format("SQLite finds ledger.db damaged: {}", check.bytes(0));
  } catch (const Corruption& damage) {
    return damage.what();
  }
  return std::nullopt;
}

}  // namespace ledger
