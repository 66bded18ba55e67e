#pragma once

#include "ledger/audit/audit.hpp"

namespace ledger {

struct Exported {
  VerifierKey key;
  /// What the folder holds now.
  TreeHead head;
  std::uint64_t added = 0;
  /// Files that it should have held already, and that were absent or wrong.
  std::uint64_t mended = 0;
};

/// Writes or extends a folder of tiles. On success all of it, old tiles too, hashes to its checkpoint. A
/// finding leaves the folder's log as it was. The source's seal and policy are copied, and only an audit
/// says whether that seal is true. A folder goes on to a successor only if `key` is given.
[[nodiscard]] tl::expected<Exported, Finding> export_log(LogSource& source,
                                                         const std::filesystem::path& folder,
                                                         const std::optional<VerifierKey>& key,
                                                         const ProgressReport& progress,
                                                         const Notice& notice = unheeded);

}  // namespace ledger
