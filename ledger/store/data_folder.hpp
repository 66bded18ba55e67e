#pragma once

#include <filesystem>

#include "ledger/log/tile_folder.hpp"
#include "ledger/store/stored_log.hpp"

namespace ledger {

/// Where a node keeps its `seal`, its `policy` and its state tree. All of it can be made again.
[[nodiscard]] inline std::filesystem::path seals_in(const std::filesystem::path& data_folder) {
  return data_folder / "seals";
}

/// How to read a store and leave no file behind. It holds for as long as no node is started there.
[[nodiscard]] Database::Mode mode_for_reading(const std::filesystem::path& database);

/// A node's data folder, opened from outside. Nothing in it changes, whether or not the node is running.
class DataFolder {
 public:
  explicit DataFolder(const std::filesystem::path& folder);

  [[nodiscard]] static bool is_one(const std::filesystem::path& folder);

  [[nodiscard]] std::filesystem::path path() const { return path_.parent_path(); }
  [[nodiscard]] Database& database() { return database_; }
  [[nodiscard]] StoredLog& log() { return log_; }

  /// A stopped node's database is read without locks. Throws `IoError` if a node has written to it since
  /// it was opened, for then whatever looked wrong may only have been half written.
  void require_undisturbed() const;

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
