#pragma once

#include <filesystem>
#include <vector>

#include "ledger/audit/audit.hpp"
#include "ledger/base/cores.hpp"
#include "ledger/format/naming.hpp"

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

/// This file has one line of JSON for the latest naming or takedown of each account and game.
inline constexpr const char* names_file_name = "names.jsonl";

/// Does not check signatures. Malformed lines are skipped, and a notice says how many there were.
[[nodiscard]] std::vector<Naming> parse_names(std::string_view text, const Notice& notice);
[[nodiscard]] std::vector<Naming> names_in_export(const std::filesystem::path& folder, const Notice& notice);

/// Merges the namings into the export's file, and returns how many names it then holds. Existing names are
/// kept, even if the source is behind or has lost them.
std::uint64_t export_names(std::vector<Naming> namings, const std::filesystem::path& folder,
                           const Notice& notice);

}  // namespace ledger
