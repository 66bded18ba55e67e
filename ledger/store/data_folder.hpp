#pragma once

#include <filesystem>

#include "ledger/base/files.hpp"
#include "ledger/log/tile_folder.hpp"
#include "ledger/store/schema.hpp"
#include "ledger/store/stored_log.hpp"

namespace ledger {

/// The folder for a node's `seal`, its `policy` and its state tree. Everything in it can be rebuilt.
[[nodiscard]] inline std::filesystem::path seals_in(const std::filesystem::path& data_folder) {
  return data_folder / "seals";
}

/// The mode in which to read a database without creating files beside it, as a normal read-only connection
/// would. If there is no write-ahead log, no node is running. The choice is valid until one is started.
[[nodiscard]] inline Database::Mode mode_for_reading(const std::filesystem::path& database) {
  // SQLite puts the write-ahead log beside the real file, not beside a symbolic link to it.
  const std::filesystem::path wal = std::filesystem::weakly_canonical(database).string() + "-wal";
  if (!std::filesystem::exists(wal)) return Database::Mode::immutable;
  // A killed node may have left its last commit unsynced. Sync it, so that readers copy only durable data.
  sync_to_disk(wal);
  return Database::Mode::read_only;
}

/// Read-only access to a node's data folder, whether or not the node is running.
class DataFolder {
 public:
  explicit DataFolder(const std::filesystem::path& folder)
      : path_(schema::database_in(folder)),
        mode_(mode_for_reading(path_)),
        database_(path_, mode_),
        written_(std::filesystem::last_write_time(path_)),
        log_(database_, folder) {
    if (!schema::holds_ledger(database_)) throw BadInput(path_.string() + " holds no ledger yet");
  }

  [[nodiscard]] static bool exists(const std::filesystem::path& folder) {
    return std::filesystem::exists(schema::database_in(folder));
  }

  [[nodiscard]] std::filesystem::path path() const { return path_.parent_path(); }
  [[nodiscard]] Database& database() { return database_; }
  [[nodiscard]] StoredLog& log() { return log_; }

  /// Throws `IoError` if a node has written to the database since it was opened. A stopped node's database is
  /// read without locks, so a write in progress could look like damage.
  void require_unmodified() const {
    if (mode_ == Database::Mode::immutable && std::filesystem::last_write_time(path_) != written_) {
      throw IoError("a node was started on " + path().string() + " while it was being read; try again");
    }
  }

 private:
  class SealedLog final : public StoredLog {
   public:
    SealedLog(Database& database, const std::filesystem::path& folder)
        : StoredLog(database), seals_(seals_in(folder)) {}

    [[nodiscard]] std::optional<std::string> seal() override { return seals_.seal(); }
    [[nodiscard]] std::optional<std::string> policy() override { return seals_.policy(); }

   private:
    TileFolder seals_;
  };

  std::filesystem::path path_;
  Database::Mode mode_;
  Database database_;
  std::filesystem::file_time_type written_;
  SealedLog log_;
};

}  // namespace ledger
