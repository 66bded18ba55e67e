#pragma once

// The names in an export: one line of JSON for the last naming or takedown of each account and game.

#include <filesystem>
#include <vector>

#include "ledger/base/cores.hpp"
#include "ledger/format/naming.hpp"

namespace ledger {

inline constexpr const char* names_file_name = "names.jsonl";

/// Checks no signature. Lines that cannot be read are left out, and counted in a notice.
[[nodiscard]] std::vector<Naming> parse_names(std::string_view text, const Notice& notice);
[[nodiscard]] std::vector<Naming> names_in_export(const std::filesystem::path& folder, const Notice& notice);

/// Rewrites the export's file with these merged in, so that a source which lags or has lost its names takes
/// none away. Returns how many names it then holds.
std::uint64_t export_names(std::vector<Naming> namings, const std::filesystem::path& folder,
                           const Notice& notice);

}  // namespace ledger
