#pragma once

#include "ledger/audit/audit.hpp"

namespace ledger {

struct Exported {
  VerifierKey key;
  /// What the folder holds now.
  TreeHead head;
  std::uint64_t added = 0;
};

/// Writes or extends a folder of tiles, checking every hash. A finding leaves the folder's log as it was.
[[nodiscard]] tl::expected<Exported, Finding> export_log(LogSource& source,
                                                         const std::filesystem::path& folder,
                                                         const std::optional<VerifierKey>& key,
                                                         const ProgressReport& progress);

}  // namespace ledger
