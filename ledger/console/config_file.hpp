#pragma once

// Parses a config file. It looks like TOML, but allows values without quotes, a switch's bare name and
// comments after `;`, which no TOML parser does. CLI11's own reader guesses at mistakes, and gives no line
// numbers.

#include <string>
#include <string_view>
#include <vector>

namespace ledger::console {

struct Setting {
  /// Such as "life.conf: line 3".
  std::string place;
  std::string name;
  std::vector<std::string> values;
  /// True if the line has no `=`.
  bool is_bare = false;

  /// Throws `BadInput` that names the place.
  [[noreturn]] void fail(std::string_view cause) const;
};

/// Throws `IoError`, or `BadInput` with the line and the cause.
[[nodiscard]] std::vector<Setting> read_settings(const std::string& path);

}  // namespace ledger::console
