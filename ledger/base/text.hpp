#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "contract/base/text.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/limits.hpp"

namespace ledger {

using contract::from_base64;
using contract::Lines;
using contract::parse_number;
using contract::split;
using contract::to_base64;

/// Converts a text file's bytes to UTF-8, without byte-order marks. The file is UTF-8, or UTF-16 with its
/// mark. Invalid sequences are not an error here, so that a parser can skip them in a comment: they stay as
/// they are in UTF-8, and become U+FFFD in UTF-16. A NUL is an error, which starts "line N: ". Requires less
/// than 1 GiB.
[[nodiscard]] OrError<std::string> decode_text(std::string bytes);

[[nodiscard]] bool is_utf8(std::string_view text);
/// Replaces each invalid sequence with U+FFFD.
[[nodiscard]] std::string to_utf8(std::string text);

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;
};
/// Returns `nullopt` unless the text starts with valid UTF-8.
[[nodiscard]] std::optional<Character> first_character(std::string_view text);

/// Escapes text for a terminal or a log. Invalid UTF-8 and control characters, except LF, become `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

/// "1 credit", "2 credits".
[[nodiscard]] inline std::string counted(std::uint64_t count, std::string_view noun,
                                         std::string_view plural = {}) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

inline constexpr std::string_view blanks = " \t\n\r\v\f";

[[nodiscard]] inline std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Changes only ASCII letters, whatever the locale.
[[nodiscard]] inline std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

/// Removes the `user:password@` of every address in the text.
[[nodiscard]] std::string without_passwords(std::string_view text);

}  // namespace ledger
