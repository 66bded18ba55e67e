#include "ledger/store/writer.hpp"

#include <sqlite3.h>

#include "contract/base/invariant.hpp"
#include "ledger/store/compact_text.hpp"
#include "ledger/store/indexes.hpp"
#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

/// Writes wait while the write-ahead log is copied into the database, so it is copied in small amounts.
constexpr int wal_copy_pages = 2048;
constexpr int wal_restart_pages = 16384;
constexpr int wal_restart_wait_ms = 100;

/// SQLite calls this after each commit. Overlapping reads could keep the write-ahead log from ever
/// restarting, so once it is very long, the copy waits briefly for readers to finish.
int copy_wal_when_long(void* /*context*/, sqlite3* handle, const char* name, int pages) {
  if (pages < wal_copy_pages) return SQLITE_OK;
  const int mode = pages < wal_restart_pages ? SQLITE_CHECKPOINT_PASSIVE : SQLITE_CHECKPOINT_RESTART;
  sqlite3_wal_checkpoint_v2(handle, name, mode, nullptr, nullptr);
  return SQLITE_OK;  // The commit succeeded, even if the copy failed.
}

void configure_for_writing(Database& database) {
  database.execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -32768;"
      "PRAGMA journal_size_limit = 100000000; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF");
  // The append-only triggers protect against other programs. Here they would only double an append's cost.
  sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_wal_hook(database.handle(), copy_wal_when_long, nullptr);
}

/// A killed process can leave a commit written but not synced. Sync it before anyone can read it.
void sync_wal(Database& database) {
  sqlite3_file* wal = nullptr;
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_JOURNAL_POINTER, static_cast<void*>(&wal));
  if (wal != nullptr && wal->pMethods != nullptr &&
      wal->pMethods->xSync(wal, SQLITE_SYNC_NORMAL) != SQLITE_OK) {
    throw DiskError("cannot sync the write-ahead log of ledger.db");
  }
}

Lineage stored_lineage(Database& database) {
  if (!schema::holds_ledger(database)) throw Corruption("ledger.db holds no ledger");
  if (schema::is_outdated(database))
    throw BadInput("ledger.db has an older schema, and must be migrated first");
  // SQLite opens a read-only file without an error, and would fail only at the first commit.
  if (sqlite3_db_readonly(database.handle(), "main") == 1)
    throw DiskError("ledger.db is read-only: either its permissions are wrong, or its header is damaged");
  schema::require_exact(database);
  return StoredLog(database).lineage();
}

}  // namespace

Writer::Writer(const std::filesystem::path& database)
    : database_(database, Database::Mode::read_write), log_(database_), lineage_(stored_lineage(database_)) {
  configure_for_writing(database_);
  checkpoint_ = log_.checkpoint_under(lineage_.key());
  committed_tree_ = tree_ = log_.check_ends(checkpoint_, lineage_);
  sync_wal(database_);
  sqlite3_busy_timeout(database_.handle(), wal_restart_wait_ms);
}

Writer::Writer(const std::filesystem::path& database, const Genesis& genesis)
    : database_(database, Database::Mode::read_write), log_(database_), lineage_(genesis) {
  if (schema::holds_ledger(database_)) throw BadInput(database.string() + " already holds a ledger");
  configure_for_writing(database_);
  begin();
  schema::create_tables(database_);
  schema::create_read_indexes(database_);
  tables_->accept_genesis();
  append_founding(genesis.text());
  sqlite3_busy_timeout(database_.handle(), wal_restart_wait_ms);
}

bool Writer::exists(const std::filesystem::path& database) {
  if (!std::filesystem::exists(database)) return false;
  // Only a read-write connection can roll back the first commit, if a crash interrupted it.
  Database connection(database, Database::Mode::read_write);
  return schema::holds_ledger(connection);
}

std::optional<Receipt> Writer::find_repeat(const Verified& transaction) {
  hashes_.flush();
  return Indexes(database_, lineage_.parameters()).find_repeat(transaction, state());
}

Result<Receipt> Writer::submit(const Verified& transaction, std::uint64_t time_ms) {
  Result<contract::Changes> changes = contract::transition(state(), transaction.body(), {size(), time_ms});
  if (!changes) {
    // A repeated transaction is always refused, because its nonce is used. So look for one only here.
    if (std::optional<Receipt> first = find_repeat(transaction)) return std::move(*first);
    return refuse(std::move(changes.error()));
  }
  Receipt receipt{.id = transaction.id(), .index = size(), .time_ms = time_ms, .events = changes->events()};
  accept(
      {size(), entry_text(transaction, time_ms, receipt.events), transaction, time_ms, std::move(*changes)});
  return receipt;
}

void Writer::accept(Accepted entry) {
  contract::invariant(entry.index == size() && pending(),
                      "an accepted entry is the next one, and was checked against `state()`");
  database_.append("entries", entry.index, Blob{compact(entry.text)});
  add_to_tree(entry.text);
  tables_->accept(std::move(entry));
}

void Writer::accept(const Succession& succession) {
  contract::invariant(succession.after == head(), "a succession comes after the entries that it names");
  begin();
  append_founding(succession.text());
  tables_->accept(succession);
  lineage_.add(succession);
}

void Writer::commit(Checkpoint checkpoint) {
  contract::invariant(head() == checkpoint, "a checkpoint covers exactly what is committed with it");
  begin();
  hashes_.flush();
  tables_->finish(checkpoint);
  database_.run("COMMIT");
  checkpoint_ = std::move(checkpoint);
  committed_tree_ = tree_;
}

void Writer::roll_back() {
  tables_.emplace(database_, lineage_.parameters());
  hashes_.discard();
  database_.roll_back();
  tree_ = committed_tree_;
  if (!lineage_.is_covered_by(checkpoint_)) lineage_ = lineage_.within(checkpoint_.size);
}

void Writer::append_founding(std::string_view entry) {
  database_.append("entries", size(), entry);
  add_to_tree(entry);
}

void Writer::add_to_tree(std::string_view entry) {
  tree_.append(leaf_hash(entry), [this](int height, std::uint64_t position, const Hash& hash) {
    // Store only the tree's levels that tiles hold. The levels between them can be recomputed.
    if (height % Tile::height == 0) hashes_.append(height / Tile::height, position, hash);
  });
}

}  // namespace ledger
