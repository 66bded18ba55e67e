#include "ledger/store/schema.hpp"

#include <fmt/core.h>

#include <map>

#include "ledger/format/entry.hpp"
#include "ledger/store/state_tree.hpp"

namespace ledger::schema {
namespace {

constexpr std::uint64_t application_id = 0x4c696665;  // "Life"

// The text of these statements is part of the format: `require_exact` compares it.
// See compact_text.hpp for the column `text`, and hash_rows.hpp for the table `hashes`.
constexpr const char* log_tables = R"(
CREATE TABLE entries (entry INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
  BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
CREATE TRIGGER entries_never_leave BEFORE DELETE ON entries
  BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
CREATE TRIGGER entries_never_give_way BEFORE INSERT ON entries
  WHEN EXISTS (SELECT 1 FROM entries WHERE entry = NEW.entry)
  BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
CREATE TABLE hashes (level INTEGER, position INTEGER, hash BLOB NOT NULL,
  PRIMARY KEY (level DESC, position)) WITHOUT ROWID;
CREATE TABLE checkpoint (id INTEGER PRIMARY KEY CHECK (id = 0), note TEXT NOT NULL,
  keys_branch INTEGER NOT NULL, keys_root BLOB NOT NULL, checksum INTEGER NOT NULL);
)";

// The rest is derived from the log. Accounts are numbered from 1 as they first appear; Infinite is game -1.
// A row whose key ends in `entry` holds the values just after that entry.
constexpr const char* derived_tables = R"(
CREATE TABLE accounts (account INTEGER PRIMARY KEY, key BLOB NOT NULL, nonce INTEGER NOT NULL,
  credits INTEGER NOT NULL, tokens INTEGER NOT NULL, unused_tokens INTEGER NOT NULL, games INTEGER NOT NULL,
  checksum INTEGER NOT NULL);
CREATE TABLE games (game INTEGER PRIMARY KEY, owner INTEGER, rule TEXT NOT NULL, entry INTEGER NOT NULL,
  found INTEGER NOT NULL, start_population INTEGER NOT NULL, generation INTEGER NOT NULL,
  board BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE tokens (last INTEGER PRIMARY KEY, length INTEGER NOT NULL, owner INTEGER NOT NULL,
  revival INTEGER, settled INTEGER NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE claims (claim INTEGER PRIMARY KEY, key BLOB NOT NULL, entry INTEGER NOT NULL,
  checksum INTEGER NOT NULL);
CREATE TABLE directory (name BLOB PRIMARY KEY, number INTEGER NOT NULL, next BLOB NOT NULL,
  checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE generations (game INTEGER, generation INTEGER, evolved_by INTEGER, entry INTEGER NOT NULL,
  population INTEGER NOT NULL, board BLOB, earlier TEXT NOT NULL, PRIMARY KEY (game, generation)) WITHOUT ROWID;
CREATE TABLE recent (entry INTEGER PRIMARY KEY, prefix INTEGER NOT NULL, sender INTEGER NOT NULL,
  nonce INTEGER NOT NULL, credits INTEGER NOT NULL, tokens INTEGER NOT NULL, unused_tokens INTEGER NOT NULL,
  games INTEGER NOT NULL);
CREATE TABLE revivals (revival INTEGER PRIMARY KEY, token INTEGER NOT NULL, generation INTEGER NOT NULL,
  row INTEGER NOT NULL, col INTEGER NOT NULL, account INTEGER NOT NULL, entry INTEGER NOT NULL);
CREATE TABLE players (game INTEGER, account INTEGER, PRIMARY KEY (game, account)) WITHOUT ROWID;
CREATE TABLE naming_keys (account INTEGER, key BLOB, PRIMARY KEY (account, key)) WITHOUT ROWID;
CREATE TABLE game_entries (game INTEGER, entry INTEGER, generation INTEGER NOT NULL,
  PRIMARY KEY (game, entry)) WITHOUT ROWID;
CREATE TABLE game_counts (game INTEGER, entry INTEGER, players INTEGER NOT NULL, lives_given INTEGER NOT NULL,
  extinctions INTEGER NOT NULL, PRIMARY KEY (game, entry)) WITHOUT ROWID;
CREATE TABLE account_entries (account INTEGER, entry INTEGER, nonce INTEGER NOT NULL,
  credits INTEGER NOT NULL, tokens INTEGER NOT NULL, unused_tokens INTEGER NOT NULL, games INTEGER NOT NULL,
  PRIMARY KEY (account, entry)) WITHOUT ROWID;
CREATE TABLE key_lists (account INTEGER, entry INTEGER, record BLOB NOT NULL,
  PRIMARY KEY (account, entry)) WITHOUT ROWID;
CREATE TABLE token_transfers (token INTEGER, entry INTEGER, recipient INTEGER NOT NULL,
  PRIMARY KEY (token, entry)) WITHOUT ROWID;
CREATE TABLE spent_tokens (account INTEGER, level INTEGER, block INTEGER, entry INTEGER NOT NULL,
  PRIMARY KEY (account, level, block)) WITHOUT ROWID;
CREATE TABLE transactions (sender INTEGER, nonce INTEGER, entry INTEGER NOT NULL,
  PRIMARY KEY (sender, nonce)) WITHOUT ROWID;
CREATE TABLE settled_ids (block INTEGER, prefix INTEGER, entry INTEGER,
  PRIMARY KEY (block, prefix, entry)) WITHOUT ROWID;
)";

// Queries repeat the WHERE clauses word for word, or SQLite would not use these indexes.
constexpr const char* read_indexes = R"(
CREATE INDEX games_by_owner ON games (owner);
CREATE INDEX revivals_by_generation ON revivals (generation);
CREATE INDEX revivals_by_account ON revivals (account, entry);
CREATE INDEX unused_tokens_by_owner ON tokens (owner) WHERE settled AND revival IS NULL;
CREATE INDEX used_tokens_by_owner ON tokens (owner) WHERE settled AND revival IS NOT NULL;
CREATE INDEX successions ON entries (entry) WHERE substr(text, 1, 23) = 'lifeledger/2 succession';
)";

std::map<std::string, std::string> definitions(Database& database) {
  std::map<std::string, std::string> found;
  // ANALYZE adds statistics, which change no answer.
  for (Query row = database.query("SELECT name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_stat_'");
       row.next();) {
    found.emplace(row.bytes(0), row.bytes(1));
  }
  return found;
}

}  // namespace

std::uint64_t id_prefix(const Hash& id) {
  std::uint64_t prefix = 0;
  for (std::size_t i = 0; i < sizeof prefix; ++i) prefix = prefix << 8 | id.bytes[i];
  return prefix;
}

void create_tables(Database& database) {
  database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {} {}", application_id,
                               version, log_tables, derived_tables));
  StateTree::create_table(database);
}

void create_read_indexes(Database& database) { database.execute(read_indexes); }

bool holds_ledger(Database& database) {
  if (database.number("SELECT count(*) FROM sqlite_schema") == 0) return false;
  const std::uint64_t found = database.number("PRAGMA user_version").value_or(0);
  if (database.number("PRAGMA application_id") != application_id || found == 0) {
    throw BadInput("ledger.db is a SQLite database, but not a Lifeledger one");
  }
  if (found > version)
    throw NewerFormat("ledger.db has schema version {}, and this program knows up to {}; use a newer one",
                      found, version);
  return true;
}

bool is_outdated(Database& database) {
  return holds_ledger(database) && database.number("PRAGMA user_version") < version;
}

void require_exact(Database& database) {
  Database model("", Database::Mode::read_write);
  create_tables(model);
  create_read_indexes(model);

  const auto changed = [](const std::string& name, const char* how) {
    return DamagedStore(fmt::format("its schema was changed: {} {}", name, how));
  };
  std::map<std::string, std::string> found = definitions(database);
  for (const auto& [name, sql] : definitions(model)) {
    const auto match = found.extract(name);
    if (!match) throw changed(name, "is missing");
    if (match.mapped() != sql) throw changed(name, "differs");
  }
  if (!found.empty()) throw changed(found.begin()->first, "was added");
}

}  // namespace ledger::schema
