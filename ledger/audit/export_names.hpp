#pragma once

// An export's file of names has one line of JSON for the latest naming or takedown of each account and game.

#include <filesystem>
#include <vector>

#include "ledger/base/cores.hpp"
#include "ledger/format/naming.hpp"

namespace ledger {

inline constexpr const char* names_file_name = "names.jsonl";

/// Does not check signatures. Malformed lines are skipped, and a notice says how many there were.
[[nodiscard]] std::vector<Naming> parse_names(std::string_view text, const Notice& notice);
[[nodiscard]] std::vector<Naming> names_in_export(const std::filesystem::path& folder, const Notice& notice);

/// Merges the namings into the export's file, and returns how many names it then holds. Existing names are
/// kept, even if the source is behind or has lost them.
std::uint64_t export_names(std::vector<Naming> namings, const std::filesystem::path& folder,
                           const Notice& notice);

}  // namespace ledger
