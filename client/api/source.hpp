#pragma once

#include <memory>
#include <optional>

#include "client/api/http.hpp"
#include "ledger/audit/audit.hpp"
#include "ledger/store/data_folder.hpp"

namespace client {

/// A copy of a log, as a user names it: a URL, a node's data folder, or a folder of tiles.
class Source {
 public:
  /// Throws `BadInput` if it is none of these.
  explicit Source(const std::string& name);

  [[nodiscard]] ledger::LogSource& log() { return data_ ? data_->log() : *log_; }

 private:
  std::optional<Http> http_;
  std::optional<ledger::DataFolder> data_;
  std::unique_ptr<ledger::LogSource> log_;
};

struct Exported {
  ledger::VerifierKey key;
  /// What the folder holds now.
  ledger::TreeHead head;
  std::uint64_t added = 0;
};

/// Writes or extends a folder of tiles, checking every hash. A finding leaves the folder's log as it was.
[[nodiscard]] tl::expected<Exported, ledger::Finding> export_log(
    ledger::LogSource& source, const std::filesystem::path& folder,
    const std::optional<ledger::VerifierKey>& key, const ledger::ProgressReport& progress);

}  // namespace client
