#include "ledger/store/data_folder.hpp"

#include "ledger/base/files.hpp"
#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

namespace fs = std::filesystem;

/// SQLite puts the write-ahead log beside the real file, not beside a symbolic link to it.
fs::path wal_of(const fs::path& database) { return fs::weakly_canonical(database).string() + "-wal"; }

}  // namespace

// If there is no write-ahead log, no node is running. A normal read-only connection would create one.
Database::Mode mode_for_reading(const fs::path& database) {
  if (!fs::exists(wal_of(database))) return Database::Mode::immutable;
  // A killed node may have left its last commit unsynced. Sync it, so that readers copy only durable data.
  sync_to_disk(wal_of(database));
  return Database::Mode::read_only;
}

DataFolder::DataFolder(const fs::path& folder)
    : path_(schema::database_in(folder)),
      mode_(mode_for_reading(path_)),
      database_(path_, mode_),
      written_(fs::last_write_time(path_)),
      log_(database_, folder) {
  if (!schema::holds_ledger(database_)) throw BadInput(path_.string() + " holds no ledger yet");
}

bool DataFolder::exists(const fs::path& folder) { return fs::exists(schema::database_in(folder)); }

void DataFolder::require_unmodified() const {
  if (mode_ == Database::Mode::immutable && fs::last_write_time(path_) != written_) {
    throw IoError("a node was started on " + path().string() + " while it was being read; try again");
  }
}

}  // namespace ledger
