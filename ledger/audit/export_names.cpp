#include "ledger/audit/export.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "ledger/base/files.hpp"
#include "ledger/base/text.hpp"

namespace ledger {

std::vector<Naming> parse_names(std::string_view text, const Notice& notice) {
  std::vector<Naming> namings;
  std::uint64_t unreadable = 0;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).empty()) continue;
    if (Result<Naming> naming = naming_or_takedown_from_json(parse_json(line).value_or(Json()))) {
      namings.push_back(std::move(*naming));
    } else {
      ++unreadable;
    }
  }
  if (unreadable > 0)
    notice(fmt::format("{} is damaged: {} cannot be read.", names_file_name, counted(unreadable, "line")));
  return namings;
}

std::vector<Naming> names_in_export(const std::filesystem::path& folder, const Notice& notice) {
  return parse_names(read_file_if_present(folder / names_file_name, limits::names_bytes).value_or(""),
                     notice);
}

std::uint64_t export_names(std::vector<Naming> namings, const std::filesystem::path& folder,
                           const Notice& notice) {
  const Descriptor folder_lock = lock(folder);
  std::map<std::pair<std::optional<std::uint64_t>, Account>, Naming> last;
  for (Naming& held : names_in_export(folder, notice)) last[{held.game, held.sender}] = std::move(held);

  std::uint64_t invalid = 0;
  for (Naming& naming : namings) {
    // Verify signatures only where the naming has changed, so that a repeated export is fast.
    const auto held = last.find({naming.game, naming.sender});
    if (held != last.end() &&
        (held->second == naming || (held->second.supersedes(naming) && held->second.is_valid_or_takedown())))
      continue;
    if (naming.is_valid_or_takedown()) {
      last[{naming.game, naming.sender}] = std::move(naming);
    } else {
      ++invalid;
    }
  }
  if (invalid > 0) notice(fmt::format("Left out {} with a bad signature.", counted(invalid, "name")));

  std::string text;
  std::uint64_t names = 0;
  for (const auto& [subject, naming] : last) {
    text += dump(to_json(naming)) + '\n';
    names += naming.name.empty() ? 0 : 1;
  }
  replace_or_remove(folder / names_file_name, text.empty() ? std::nullopt : std::optional(std::move(text)));
  return names;
}

}  // namespace ledger
