#pragma once

// The pieces that every text format here is made of.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "contract/base/text.hpp"
#include "ledger/base/limits.hpp"

namespace ledger {

using contract::Lines;
using contract::parse_number;
using contract::split;

[[nodiscard]] std::string to_base64(std::string_view bytes);
/// The standard alphabet, padded and canonical.
[[nodiscard]] std::optional<std::string> from_base64(std::string_view text);

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;
};
/// None unless the text starts with well-formed UTF-8.
[[nodiscard]] std::optional<Character> first_character(std::string_view text);

/// Text that is safe on a terminal or in a log: control characters other than a line feed, and bytes that
/// are not UTF-8, become `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

/// "1 credit", "2 credits".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

inline constexpr std::string_view blanks = " \t\n\r\v\f";
[[nodiscard]] std::string_view trim(std::string_view text);
/// Of ASCII, whatever the locale.
[[nodiscard]] std::string lowercase(std::string_view text);

}  // namespace ledger
