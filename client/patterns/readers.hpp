#pragma once

// One reader for each format, behind read.hpp. Each starts at the pattern's first line, and adds to what
// the comments above that line have said.

#include <string_view>

#include "client/patterns/pattern.hpp"
#include "client/patterns/scanning.hpp"

namespace client::patterns {

struct Reading {
  Pattern pattern;
  /// See `RuleText::history`.
  bool history = false;

  /// Takes the rule and torus from a rule's text, or fails at `line`.
  void set_rule(const FileLine& line, std::string_view text);
};

inline constexpr std::string_view number_separators = ",;|[]()\"' \t";

[[nodiscard]] bool is_comment(std::string_view line);
[[nodiscard]] bool is_rle_header(std::string_view line);
[[nodiscard]] bool is_apgcode(std::string_view line);

void read_rle(FileLine start, Reading& reading);
void read_plaintext(FileLine start, Reading& reading);
void read_life_105(FileLine start, Reading& reading);
void read_life_106(FileLine start, Reading& reading);
void read_macrocell(FileLine start, Reading& reading);
void read_apgcode(FileLine start, Reading& reading);
/// A numeric grid, row integers, or Life 1.06 without its header.
void read_numbers(FileLine start, Reading& reading);
/// The first `rows` in a JSON object, as the node and `--json` write them.
void read_json_object(FileLine start, Reading& reading);

}  // namespace client::patterns
