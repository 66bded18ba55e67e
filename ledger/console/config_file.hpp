#pragma once

// Parses a config file. It looks like TOML, but allows values without quotes, a switch's bare name and
// comments after `;`, which no TOML parser does. CLI11's own reader guesses at mistakes, and gives no line
// numbers.

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/base/errors.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/base/text.hpp"

namespace ledger::console {

struct Setting {
  /// Such as "life.conf: line 3".
  std::string place;
  std::string name;
  std::vector<std::string> values;
  /// True if the line has no `=`.
  bool is_bare = false;

  /// Throws `BadInput` that names the place.
  [[noreturn]] void fail(std::string_view cause) const { throw BadInput("{}: {}", place, cause); }
};

inline constexpr std::size_t npos = std::string_view::npos;

inline bool is_ignored(std::string_view line) {
  return line.empty() || line[0] == '#' || line[0] == ';' || line.starts_with("```") ||
         lowercase(line) == "[default]";
}

inline std::string take_value(std::string_view& text, const Setting& setting) {
  std::string_view value;
  if (text[0] == '"' || text[0] == '\'') {
    const std::size_t end = text.find(text[0], 1);
    if (end == npos) setting.fail(fmt::format("the quote in {} is not closed", text));
    value = text.substr(1, end - 1);
    text.remove_prefix(end + 1);
    return std::string(value);
  }
  value = text.substr(0, std::min(text.find_first_of(", \t#]"), text.size()));
  // The `]` of an IPv6 address does not close a list.
  if (value.find('[') != npos) value = text.substr(0, std::min(text.find_first_of(", \t#"), text.size()));
  if (value.empty() || value.find(';') != npos)
    setting.fail(fmt::format("unexpected {}; a comment starts with #", text));
  if (value.find('"') != npos || value.ends_with('\''))
    setting.fail(fmt::format("the quote in {} is not opened", value));
  if (value.starts_with('`') || value.starts_with("“") || value.starts_with("‘") || value.starts_with("„"))
    setting.fail(fmt::format("{} is in typographic quotes or backticks; use plain quotes", value));
  text.remove_prefix(value.size());
  return std::string(value);
}

/// Reads the values on one line, and returns whether a list goes on in the next.
inline bool read_values(std::string_view text, bool is_in_list, Setting& setting) {
  while (!(text = without_padding(text)).empty() && text[0] != '#') {
    if (text[0] != ',' && (text[0] != ']' || !is_in_list)) {
      setting.values.push_back(take_value(text, setting));
      continue;
    }
    is_in_list = is_in_list && text[0] != ']';
    text.remove_prefix(1);
  }
  return is_in_list;
}

/// `[::1]:8620` is an address, and not a list.
inline bool starts_list(std::string_view value) {
  return value.starts_with('[') && value.find("]:") >= value.find_first_of("\"',#");
}

/// Throws `IoError`, or `BadInput` with the line and the cause.
[[nodiscard]] inline std::vector<Setting> read_settings(const std::string& path) {
  const std::vector<std::string> lines = pasted_lines(read_text_file(path, limits::mib));
  std::vector<Setting> settings;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    Setting setting{.place = fmt::format("{}: line {}", path, i + 1)};
    if (is_ignored(line)) continue;

    const std::size_t end = std::min(line.find_first_of("=#"), line.size());
    setting.name = without_padding(line.substr(0, end));
    std::erase_if(setting.name, [](char c) { return c == '"' || c == '\''; });
    if (setting.name.starts_with("--")) setting.name.erase(0, 2);
    setting.is_bare = !line.substr(end).starts_with('=');
    if (!setting.is_bare) {
      const std::string_view value = without_padding(line.substr(end + 1));
      const bool is_list = starts_list(value);
      for (bool continues = read_values(value.substr(is_list ? 1 : 0), is_list, setting); continues;) {
        ++i;
        if (i == lines.size() || lines[i].find('=') < lines[i].find('#'))
          setting.fail("the list's [ is not closed");
        continues = read_values(lines[i], true, setting);
      }
      if (setting.values.empty() && !is_list) setting.fail(fmt::format("{} has no value", setting.name));
    }
    settings.push_back(std::move(setting));
  }
  return settings;
}

}  // namespace ledger::console
