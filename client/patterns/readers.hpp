#pragma once

// One reader for each format, used by read.cpp. Each starts at the pattern's first line, and adds to what was
// read from the comments above it.

#include <string_view>

#include "client/patterns/layout.hpp"
#include "client/patterns/pattern.hpp"
#include "client/patterns/scanning.hpp"

namespace client::patterns {

struct Reading {
  /// The layout that the user chose.
  Layout layout = Layout::unknown;
  /// See `is_comment`.
  bool hash_is_alive = false;

  Pattern pattern;
  /// See `RuleText::history`.
  bool history = false;

  /// Takes the rule and torus from a rule's text, or fails at `line`.
  void set_rule(const FileLine& line, std::string_view text);
};

inline constexpr std::string_view number_separators = ",;|[](){}\"' \t";
inline constexpr std::string_view hash_row_characters = "#.-_,;|[](){}\"' \t";

/// Where `#` draws live cells, a line that starts with one may be a row.
[[nodiscard]] bool is_comment(std::string_view line, bool hash_is_alive = false);
/// Removes a trailing comment that starts with `#` or `//`.
[[nodiscard]] std::string_view without_remark(std::string_view line);
[[nodiscard]] bool is_rle_header(std::string_view line);
[[nodiscard]] bool is_apgcode(std::string_view line);

void read_rle(FileLine start, Reading& reading);
void read_mcell(FileLine start, Reading& reading);
void read_plaintext(FileLine start, Reading& reading);
void read_life_105(FileLine start, Reading& reading);
void read_life_106(FileLine start, Reading& reading);
void read_macrocell(FileLine start, Reading& reading);
void read_apgcode(FileLine start, Reading& reading);
/// A grid, row integers, or coordinates.
void read_table(FileLine start, Reading& reading);
/// The first `rows`, as the node and `--json` write them, or else the one list that could be a board.
void read_json_object(FileLine start, Reading& reading);

/// Life 1.05 and 1.06 name their rule on any `#R` line.
void read_rule_lines(FileLine line, Reading& reading);

using FormatReader = void (*)(FileLine, Reading&);

struct Opening {
  FormatReader read;
  FileLine line;
  /// See `is_comment`.
  bool hash_is_alive = false;
};

/// Fails if there is no pattern.
[[nodiscard]] Opening find_opening(const FileLine& top);

}  // namespace client::patterns
