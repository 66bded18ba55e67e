#pragma once

#include "ledger/audit/audit.hpp"

namespace ledger {

struct Exported {
  VerifierKey key;
  /// What the folder holds now.
  TreeHead head;
  std::uint64_t added = 0;
  /// How many of the folder's earlier files were missing or damaged, and were written again.
  std::uint64_t repaired = 0;
};

/// Creates or extends an export: a folder of tiles. On success every tile, old or new, matches the folder's
/// checkpoint. After a finding, the folder's log is unchanged. The source's seal and policy are copied, but
/// the seal's state root is not verified. The folder switches to a successor only if `key` is given.
[[nodiscard]] tl::expected<Exported, Finding> export_log(LogSource& source,
                                                         const std::filesystem::path& folder,
                                                         const std::optional<VerifierKey>& key,
                                                         const ProgressReport& progress,
                                                         const Notice& notice = ignore_notice);

}  // namespace ledger
