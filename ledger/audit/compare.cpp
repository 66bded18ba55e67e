#include "ledger/audit/audit.hpp"

#include <fmt/core.h>

#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

struct Table {
  std::string name;
  /// The primary key's columns come first in every table.
  int key_columns = 0;
  std::string scan;
};

/// Every table except those of the log, which the replay has already verified against the checkpoint.
std::vector<Table> derived_tables(Database& database) {
  Query rows = database.query(
      "SELECT name, (SELECT max(pk) FROM pragma_table_info(sqlite_schema.name)) FROM sqlite_schema "
      "WHERE type = 'table' AND name NOT IN ('entries', 'hashes', 'checkpoint')");
  std::vector<Table> tables;
  while (rows.next()) {
    Table& table = tables.emplace_back(Table{std::string(rows.bytes(0)), static_cast<int>(rows.number(1))});
    table.scan = fmt::format("SELECT * FROM {} ORDER BY 1", table.name);
    for (int column = 2; column <= table.key_columns; ++column) table.scan += fmt::format(", {}", column);
  }
  return tables;
}

std::string key_of(const Table& table, const Query& row) {
  std::string key;
  for (int column = 0; column < table.key_columns; ++column) {
    key += fmt::format("{}{} {}", column == 0 ? "" : ", ", row.column_name(column), row.quoted(column));
  }
  return key;
}

std::optional<std::string> compare(const Table& table, Database& stored_tables, Database& replayed_tables) {
  Query stored = stored_tables.query_built(table.scan);
  Query replayed = replayed_tables.query_built(table.scan);
  while (replayed.next()) {
    if (!stored.next()) return fmt::format("table {} lacks {}", table.name, key_of(table, replayed));
    if (stored.column_count() != replayed.column_count())
      return fmt::format("table {} has different columns", table.name);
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
    for (const Table& table : derived_tables(replayed)) {
      if (auto difference = compare(table, stored, replayed)) return difference;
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
