#pragma once

// Cleans up values that a person typed or pasted. Signed texts and the API are strict, and do not use this.

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace ledger {

/// Trims white space, including the invisible kinds that web pages and editors add.
[[nodiscard]] inline std::string_view without_padding(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim(text);
    for (const std::string_view space : {"\u00a0", "\u200b", "\ufeff"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

/// Splits at LF, CRLF or CR, and trims each line with `without_padding`.
[[nodiscard]] inline std::vector<std::string> pasted_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.emplace_back(without_padding(text.substr(0, end)));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

/// Converts to lower case, and removes `0x` and all white space.
[[nodiscard]] inline std::string pasted_hex(std::string_view text) {
  std::string hex = lowercase(without_padding(text));
  std::erase_if(hex, [](char c) { return blanks.find(c) != std::string_view::npos; });
  return hex.starts_with("0x") ? hex.substr(2) : hex;
}

/// Returns `$HOME`, or else the user's home folder from the password database, or else an empty string.
[[nodiscard]] inline std::string home_folder() {
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') return home;
  const passwd* const user = getpwuid(getuid());
  return user != nullptr ? user->pw_dir : "";
}

/// Removes a trailing line end, and expands a leading `~` or `$HOME`, unless a file has exactly that name.
/// Throws `BadInput` for other shell variables.
[[nodiscard]] inline std::string pasted_path(std::string_view text) {
  std::error_code absent;
  if (std::filesystem::exists(text, absent)) return std::string(text);
  std::string path(text.substr(0, text.find_last_not_of("\r\n") + 1));
  const std::string first = path.substr(0, path.find('/'));
  if (trim(first).find_first_of("~$%") != 0) return path;

  const bool is_home = first == "~" || first == "$HOME" || first == "${HOME}";
  if (const std::string home = home_folder(); is_home && !home.empty())
    return home + path.substr(first.size());
  if (!is_home && (first == path || std::filesystem::exists(first, absent))) return path;
  throw BadInput("'{}' is not expanded here; write the whole path", first);
}

}  // namespace ledger
