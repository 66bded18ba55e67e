#pragma once

#include <deque>
#include <fstream>

#include "ledger/base/files.hpp"
#include "node/folder/follower.hpp"

namespace node {

/// Wraps a source, and keeps its full tiles on disk until they are committed. Only a signed checkpoint can be
/// committed, so a long catch-up is one transaction. If that is interrupted, the tiles need not be downloaded
/// again.
class Spool final : public ledger::LogSource {
 public:
  Spool(ledger::LogSource& source, const fs::path& data_folder)
      : source_(source), folder_(data_folder / "incoming") {}

  /// Runs one step of the follower, with this as its source.
  [[nodiscard]] Followed feed(Follower& follower, const ledger::ProgressReport& progress) {
    std::error_code ignored;
    recent_files_.clear();
    try {
      const std::uint64_t before = follower.checkpoint().size;
      Followed followed = follower.step(*this, progress);
      if (!followed || follower.checkpoint().size > before) fs::remove_all(folder_, ignored);
      return followed;
    } catch (const std::runtime_error&) {
      for (const fs::path& path : recent_files_) fs::remove(path, ignored);
      throw;
    }
  }

  [[nodiscard]] std::string checkpoint() override { return source_.checkpoint(); }
  [[nodiscard]] std::optional<std::string> succession() override { return source_.succession(); }

  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override {
    constexpr std::size_t most_tiles_in_one_check = 8;
    if (tile != tile.full()) return source_.read(tile);

    const fs::path path = folder_ / tile.path();
    recent_files_.push_back(path);
    if (recent_files_.size() > most_tiles_in_one_check) recent_files_.pop_front();
    if (auto kept = ledger::read_file_if_present(path, tile.max_bytes())) return kept;

    std::optional<std::string> bytes = source_.read(tile);
    if (bytes) {
      // There is no need to sync or check the write: a bad file fails against the signed root, and is then
      // deleted.
      std::error_code ignored;
      fs::create_directories(path.parent_path(), ignored);
      std::ofstream(path, std::ios::binary) << *bytes;
    }
    return bytes;
  }

 private:
  ledger::LogSource& source_;
  fs::path folder_;
  /// The last files read. A tile is checked just after it is read, so a bad one is among these.
  std::deque<fs::path> recent_files_;
};

}  // namespace node
