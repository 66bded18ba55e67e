#pragma once

// One reader for each format, used by read.cpp. Each starts at the pattern's first line, and adds to what was
// read from the comments above it.

#include <utility>

#include "client/patterns/canvas.hpp"
#include "client/patterns/marks.hpp"

namespace client::patterns {

struct Reading : Choices {
  /// The whole file, with the comments above the pattern.
  FileLine file{""};
  /// Where `#` draws live cells, a line that starts with one may be a row.
  bool hash_is_alive = false;

  Pattern pattern;
  /// See `RuleText::states`.
  int states = 2;
  /// Where the pattern ends, if other text may follow.
  std::size_t last_line = 0;

  /// Takes the rule and torus from a rule's text, or fails at `line`.
  void set_rule(const FileLine& line, std::string_view text);
};

using FormatReader = void(FileLine start, Reading& reading);

FormatReader read_rle, read_mcell, read_plaintext, read_life_105, read_life_106, read_macrocell, read_apgcode,
    read_table, read_array;

struct Opening {
  FormatReader* read;
  /// Its text stops short of any note below a table.
  FileLine line;
  bool hash_is_alive = false;
  bool has_note = false;
};

/// Fails if there is no pattern.
[[nodiscard]] Opening find_opening(const FileLine& file);

[[nodiscard]] bool is_comment(std::string_view line, bool hash_is_alive = false);
[[nodiscard]] inline bool is_rle_header(std::string_view line) {
  return R"((?i)^[,;\s]*(x|y|rule)\s*=)"_re.test(line);
}
/// A mark other than O, X or # must be the only live one in the line below too.
[[nodiscard]] bool starts_drawing(std::string_view line, std::string_view below = {});
/// Gives the cells and the rule of an apgcode: alone, before `/rule`, or in a link to Catagolue.
[[nodiscard]] Match match_apgcode(std::string_view line);

/// Unpacks gzip, decodes the text, normalises line ends and typographic characters, and removes what quotes a
/// line in a mail or a forum.
[[nodiscard]] std::string plain_text(std::string bytes);
/// The first code block, if there is one.
[[nodiscard]] FileLine code_in(const FileLine& text);
/// Fails if a file starts as a picture or a document does.
void refuse_other_formats(std::string_view bytes);

/// The lines from a pattern's first up to the header of the next.
[[nodiscard]] FileLine up_to_next_header(const FileLine& start);
/// Warns if there seems to be a pattern outside the lines that were read, or after their closing `!`.
void warn_of_others(FileLine text, std::size_t first, std::size_t last, Pattern& pattern);

}  // namespace client::patterns
