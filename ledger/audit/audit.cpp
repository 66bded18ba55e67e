#include "ledger/audit/audit.hpp"

#include <fmt/core.h>

#include "ledger/audit/auditor.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

struct Table {
  std::string name;
  /// The primary key's columns come first in every table.
  int key_columns = 0;
  std::string scan;
};

/// Every table except the entries and their hashes, which the replay has already verified against the
/// checkpoint.
std::vector<Table> derived_tables(Database& database) {
  Query rows = database.query(
      "SELECT name, (SELECT max(pk) FROM pragma_table_info(listed.name)) FROM sqlite_schema AS listed "
      "WHERE type = 'table' AND name NOT IN ('entries', 'hashes')");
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

AuditResult audit_with_tables(DataFolder& folder, const AuditOptions& options) {
  constexpr int max_rounds = 8;
  constexpr std::uint64_t short_tail = 4096;

  const bool is_outdated = schema::is_outdated(folder.database());
  if (is_outdated) {
    options.notice(
        "This folder has an older schema, so only its log is audited. Its tables will be rebuilt when it is "
        "migrated.");
  }
  Database scratch("", Database::Mode::read_write);
  scratch.execute("PRAGMA journal_mode = OFF; PRAGMA cache_size = -32768; PRAGMA secure_delete = OFF; BEGIN");
  schema::create_tables(scratch);

  // A long read transaction would make a running node's write-ahead log grow, so catch up without one first.
  Auditor auditor(folder.log(), options, is_outdated ? nullptr : &scratch);
  for (int round = 0; round < max_rounds; ++round) {
    AuditResult result = auditor.advance();
    if (!result) return result;
    if (folder.log().size() < result->checkpoint.size + short_tail) break;
  }

  const Snapshot snapshot(folder.database());
  AuditResult result = auditor.advance();
  if (!result) return result;
  if (folder.log().exceeds(result->checkpoint.size)) {
    return found(Verdict::root_mismatch,
                 fmt::format("the log continues past the {} entries that the checkpoint covers",
                             result->checkpoint.size));
  }
  if (is_outdated) return result;

  std::optional<std::string> difference;
  std::optional<std::string> damage;
  parallel_for(1, [&](std::uint64_t) { damage = check_structure(DataFolder(folder.path()).database()); },
               {.meanwhile = [&] { difference = compare_tables(folder.database(), scratch); }});
  if (difference || damage) return found(Verdict::state_mismatch, difference ? *difference : *damage);
  return result;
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

AuditResult audit(LogSource& source, const AuditOptions& options) {
  return Auditor(source, options).advance();
}

AuditResult audit_data_folder(const std::filesystem::path& folder, const AuditOptions& options) {
  DataFolder data(folder);
  try {
    AuditResult result = options.state ? audit(data.log(), options) : audit_with_tables(data, options);
    if (!result) data.require_unmodified();
    return result;
  } catch (const std::runtime_error&) {
    data.require_unmodified();
    throw;
  }
}

}  // namespace ledger
