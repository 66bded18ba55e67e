#pragma once

#include <filesystem>

#include "ledger/store/stored_log.hpp"

namespace ledger {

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
  std::filesystem::path path_;
  bool stopped_;
  Database database_;
  std::filesystem::file_time_type written_;
  StoredLog log_;
};

}  // namespace ledger
