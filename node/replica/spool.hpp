#pragma once

#include <deque>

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
  [[nodiscard]] Followed feed(Follower& follower, const ledger::ProgressReport& progress);

  [[nodiscard]] std::string checkpoint() override { return source_.checkpoint(); }
  [[nodiscard]] std::optional<std::string> succession() override { return source_.succession(); }
  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override;

 private:
  ledger::LogSource& source_;
  fs::path folder_;
  /// The last files read. A tile is checked just after it is read, so a bad one is among these.
  std::deque<fs::path> recent_files_;
};

}  // namespace node
