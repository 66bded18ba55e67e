// Finds where a file's pattern starts, and in what format.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/patterns/readers.hpp"
#include "client/patterns/records.hpp"

namespace client::patterns {
namespace {

/// Lines above a pattern that are neither blank nor comments.
constexpr int most_titles = 1000;

/// The format that this line announces outright.
FormatReader announced_format(std::string_view line) {
  if (is_rle_header(line)) return read_rle;
  if (take_prefix(line, "[m2]")) return read_macrocell;
  if (take_prefix(line, "#mcell") || take_prefix(line, "#mclife")) return read_mcell;
  if (!take_prefix(line, "#life")) return nullptr;
  if (trim(line).starts_with("1.05")) return read_life_105;
  return trim(line).starts_with("1.06") ? read_life_106 : nullptr;
}

bool looks_like_rle(std::string_view line) {
  const std::string_view body = line.substr(0, line.find('!'));
  if (has_any_of(body, "$")) return !has_any_of(body, blanks) || made_of(body, "0123456789bo.A$ \t");
  if (!made_of(body, "0123456789bo") || !has_any_of(body, "bo")) return false;
  return body != line || (has_any_of(body, "o") && !made_of(body, "o"));
}

/// Anything may come before a header, since it leaves no doubt where the pattern starts.
std::optional<Opening> find_header(FileLine line) {
  for (int other_lines = 0; !line.done() && other_lines < most_titles; line.advance()) {
    if (const FormatReader read = announced_format(line.text())) return Opening{read, line};
    if (line.text().empty() || is_comment(line.text())) continue;
    if (has_any_of(line.text(), "$!") && looks_like_rle(line.text())) break;
    ++other_lines;
  }
  return std::nullopt;
}

/// Whether a line is surely words, such as a title, and not a row of cells with a mistake in it.
bool is_prose(std::string_view line) {
  const auto could_be_in_a_word = [](char c) {
    return (is_letter(c) && !has_any_of({&c, 1}, "bOoXx")) || static_cast<unsigned char>(c) >= 0xe3;
  };
  return std::ranges::count_if(line, could_be_in_a_word) >= 2 && !starts_with_any(line, ".*");
}

/// Whether the only live cells are drawn with #. Then lines that start with one need not be comments.
bool is_drawn_with_hash(FileLine line) {
  bool has_rows = false;
  for (; !line.done(); line.advance()) {
    const std::string_view text = line.text();
    if (made_of(text, number_separators)) continue;
    if (is_comment(text, true)) continue;
    if (made_of(text, hash_row_characters)) {
      has_rows = has_rows || has_any_of(text, "#");
    } else if (!has_any_of(text, "#")) {
      std::string_view rest = text;
      const bool is_size =
          to_integer(take_word(rest, ", ")) > 1 && to_integer(trim(take_word(rest, ", "))) && rest.empty();
      if (has_rows || (!is_prose(text) && !is_size) || looks_like_values(text) != is_size) return false;
    }
  }
  return has_rows;
}

/// A line of # below a comment may be the edge of a banner. It is a row only if it is as wide as the rest.
void refuse_banner(FileLine line) {
  bool follows_comment = false;
  for (; !line.done() && (line.text().empty() || is_comment(line.text(), true) || made_of(line.text(), "#"));
       line.advance()) {
    if (line.text().empty()) continue;
    FileLine below = line;
    below.advance();
    const bool is_beside_comment = follows_comment || is_comment(below.text(), true);
    follows_comment = is_comment(line.text(), true);
    if (!follows_comment && is_beside_comment &&
        (below.text().size() != line.text().size() || is_comment(below.text(), true)))
      line.fail(
          fmt::format("{} may be a comment or a row of cells. Start comments with !", excerpt(line.text())));
  }
}

/// The next line that is neither blank nor a comment.
FileLine after(FileLine line, bool hash_is_alive) {
  line.advance();
  while (!line.done() && (line.text().empty() || is_comment(line.text(), hash_is_alive))) line.advance();
  return line;
}

/// Whether single marks stand between tabs, as when cells are copied from a spreadsheet.
bool is_tabbed(FileLine line, bool hash_is_alive) {
  bool has_tabs = false;
  for (; !line.done(); line = after(line, hash_is_alive)) {
    has_tabs = has_tabs || has_any_of(line.untrimmed(), "\t");
    std::string_view rest = line.text();
    for (std::string_view cell; !(cell = take_word(rest, "\t")).empty();) {
      if (cell == "." || count_marks(cell) != 1) return false;
    }
  }
  return has_tabs;
}

bool is_json_object(const FileLine& line) {
  const std::string_view text = line.onward();
  const std::size_t first = text.substr(0, 4096).find_first_not_of("[ \t\n");
  return first != npos && text[first] == '{' && (has_any_of(text, ":") || !has_any_of(text, ","));
}

/// The format that this line could start. It must not be a comment.
FormatReader apparent_format(const FileLine& line, bool hash_is_alive) {
  const std::string_view text = line.text();
  if (is_json_object(line)) return read_json_object;
  if (is_apgcode(text)) return read_apgcode;
  if (looks_like_rle(text)) return read_rle;
  if (count_marks(text, blanks) == 0) {
    const bool is_garbled_row =
        starts_with_any(text, ".#") && !has_any_of(text, ",;|") && !is_spreadsheet_error(text);
    return is_garbled_row ? read_plaintext : looks_like_values(text) ? read_table : nullptr;
  }
  if (is_tabbed(line, hash_is_alive)) return read_table;
  // Above numbers, an x is a column's name.
  const std::string_view below = after(line, hash_is_alive).text();
  const bool heads_table =
      has_any_of(below, decimal_digits) && looks_like_values(below) && !has_any_of(text, ".");
  return heads_table ? read_table : read_plaintext;
}

}  // namespace

Opening find_opening(const FileLine& top) {
  if (const auto header = find_header(top)) return *header;
  const bool hash_is_alive = is_drawn_with_hash(top);
  if (hash_is_alive) refuse_banner(top);

  std::optional<FileLine> first_block;
  std::optional<FileLine> first_text;
  std::optional<FileLine> first_unlike_title;
  std::size_t title_width = 0;
  FormatReader read = nullptr;
  FileLine line = top;
  for (int titles = 0; !line.done() && titles < most_titles; line.advance()) {
    const std::string_view text = line.text();
    if (text.starts_with("#P") && !first_block) first_block = line;
    if (made_of(line.untrimmed(), " ") || is_comment(text, hash_is_alive)) continue;
    if (!first_text) first_text = line;
    const bool is_underline = text.size() == std::exchange(title_width, text.size()) && made_of(text, "-=");
    if (made_of(text, ",; \t") || is_underline) continue;
    read = apparent_format(line, hash_is_alive);
    if (read != nullptr) break;
    ++titles;
    if (!is_prose(text) && !first_unlike_title) first_unlike_title = line;
  }
  if (!first_text || made_of(first_text->onward(), blanks))
    line.fail("there is no pattern: the file is empty, or holds only comments");
  // A table has titles, headers and empty rows of its own to tell apart.
  if (read == read_table || (read == nullptr && has_any_of(first_text->onward(), ",;\t")))
    return {read_table, *first_text, hash_is_alive};

  const bool is_title =
      !first_unlike_title || (read != read_plaintext && !is_digit(first_unlike_title->text()[0]));
  if (read == read_plaintext && is_title && first_block) return {read_life_105, *first_block};
  if (read != nullptr && is_title) return {read, line, hash_is_alive};
  const FileLine& culprit = first_unlike_title ? *first_unlike_title : *first_text;
  culprit.fail(
      fmt::format("{} is not a pattern; expected RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode, a "
                  "grid or row integers",
                  excerpt(culprit.text())));
}

std::string_view without_remark(std::string_view line) {
  const std::size_t at = std::min(line.find(" # "), line.find(" //"));
  const bool is_remark =
      at != npos && std::ranges::any_of(line.substr(at), is_letter) && !has_any_of(line.substr(at), "\"");
  return is_remark ? line.substr(0, at) : line;
}

bool is_comment(std::string_view line, bool hash_is_alive) {
  if (!line.starts_with('#')) return line.starts_with('!');
  if (!hash_is_alive) return !is_spreadsheet_error(line);
  // A row with one wrong mark in it is still a row.
  const auto strays = std::ranges::count_if(line, [](char c) { return hash_row_characters.find(c) == npos; });
  return strays > 1 || (strays == 1 && (line.size() < 3 || has_any_of(line, " ")));
}

}  // namespace client::patterns
