// Three formats are nothing but numbers. Their layout tells them apart:
//
//   lines of 0 and 1                      a grid
//   lines of two numbers                  Life 1.06 without its header
//   one line, one column, or the rest     row integers

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "client/patterns/canvas.hpp"
#include "client/patterns/readers.hpp"
#include "client/patterns/row_integers.hpp"

namespace client::patterns {
namespace {

/// Calls `visit(line, record)` for each line with numbers on it, or for each inner array of nested ones.
template <typename Visitor>
void for_each_record(FileLine line, Visitor visit) {
  for (; !line.done(); line.advance()) {
    if (is_comment(line.text())) continue;
    for (std::string_view rest = line.text(); !rest.empty();) {
      const std::string_view record = take_word(rest, "]");
      if (!made_of(record, number_separators)) visit(line, record);
    }
  }
}

/// 0 or 1, however a program has printed it.
std::optional<bool> to_cell(std::string_view word) {
  if (word == "0" || word == "1") return word == "1";
  if (!has_any_of(word, ".eE")) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size() || (value != 0 && value != 1))
    return std::nullopt;
  return value == 1;
}

struct Layout {
  std::int64_t records = 0;
  std::int64_t words = 0;
  std::int64_t most_words = 0;  ///< In one record.
  std::size_t shortest_word = std::string_view::npos;
  std::size_t longest_word = 0;
  bool all_cells = true;
  bool all_bits = true;  ///< Every word is made of the digits 0 and 1.
  bool has_fraction = false;
  bool has_minus = false;
  bool has_punctuation = false;

  [[nodiscard]] bool is_table() const { return records > 1 && most_words > 1; }
  [[nodiscard]] bool is_rectangular() const { return words == records * most_words; }
  /// Rows such as `0110`, with nothing between the cells.
  [[nodiscard]] bool is_packed_grid() const {
    return records > 1 && most_words == 1 && all_bits && longest_word > 1 && shortest_word == longest_word;
  }
};

Layout survey(const FileLine& start) {
  Layout layout;
  for_each_record(start, [&](const FileLine&, std::string_view record) {
    layout.has_fraction |= has_any_of(record, ".");
    layout.has_minus |= has_any_of(record, "-");
    layout.has_punctuation |= has_any_of(record, ",;[");
    std::int64_t words = 0;
    for (std::string_view word; !(word = take_word(record, number_separators)).empty(); ++words) {
      layout.all_cells = layout.all_cells && to_cell(word);
      layout.all_bits = layout.all_bits && made_of(word, "01");
      layout.shortest_word = std::min(layout.shortest_word, word.size());
      layout.longest_word = std::max(layout.longest_word, word.size());
    }
    ++layout.records;
    layout.words += words;
    layout.most_words = std::max(layout.most_words, words);
  });
  return layout;
}

void set_shape(const FileLine& start, Pattern& pattern, std::int64_t width, std::int64_t height) {
  pattern.frame = pattern.torus = board_size(width, height);
  if (pattern.frame) return;
  start.fail(fmt::format("the board is too large: it is {0}x{1}, and the limit is {2}x{2}", width, height,
                         life::max_side));
}

/// Draws one row of a grid, and returns its width.
std::int64_t draw_grid_row(Canvas& canvas, const FileLine& line, std::string_view record, std::int64_t y,
                           bool packed) {
  std::int64_t x = 0;
  for (std::string_view word; !(word = take_word(record, number_separators)).empty();) {
    for (std::string_view value; !(value = word.substr(0, packed ? 1 : word.size())).empty(); ++x) {
      const auto alive = to_cell(value);
      if (!alive) line.fail(fmt::format("{} in a numeric grid is neither 0 nor 1", excerpt(value)));
      if (*alive) canvas.add(line, {x, y});
      word.remove_prefix(value.size());
    }
  }
  return x;
}

void read_grid(const FileLine& start, Pattern& pattern, bool packed) {
  Canvas::fill(pattern, [&](Canvas& canvas) {
    Point extent;
    for_each_record(start, [&](const FileLine& line, std::string_view record) {
      const std::int64_t width = draw_grid_row(canvas, line, record, extent.y, packed);
      if (extent.y > 0 && width != extent.x) {
        line.fail(fmt::format("this row of the grid has {} cells, and those above have {}", width, extent.x));
      }
      extent = {width, extent.y + 1};
    });
    set_shape(start, pattern, extent.x, extent.y);
  });
}

void draw_row_integer(Canvas& canvas, const FileLine& line, std::string_view word, Point right_end) {
  const auto words = parse_row_integer(word);
  if (!words) {
    line.fail(fmt::format("{} is not a row integer: a whole number, 0 or more, in decimal, 0x or 0b",
                          excerpt(word)));
  }
  for (const std::uint64_t bits : *words) {
    for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1) {
      canvas.add(line, {right_end.x - std::countr_zero(rest), right_end.y});
    }
    right_end.x -= 64;
  }
}

void read_rows(const FileLine& start, Pattern& pattern, std::int64_t count) {
  set_shape(start, pattern, count, count);
  pattern.right_aligned = true;
  Canvas::fill(pattern, [&](Canvas& canvas) {
    std::int64_t y = 0;
    for_each_record(start, [&](const FileLine& line, std::string_view record) {
      for (std::string_view word; !(word = take_word(record, number_separators)).empty();) {
        draw_row_integer(canvas, line, word, {count - 1, y++});
      }
    });
  });
}

}  // namespace

void read_numbers(FileLine start, Reading& reading) {
  const Layout layout = survey(start);
  if (layout.words == 0)
    start.fail(fmt::format("{} is not a pattern: it holds no numbers", excerpt(start.text())));
  if (layout.is_packed_grid()) return read_grid(start, reading.pattern, true);
  if (layout.all_cells && (layout.is_table() || layout.has_fraction))
    return read_grid(start, reading.pattern, false);
  if (layout.most_words == 2 && (layout.has_minus || (layout.is_table() && !layout.has_punctuation))) {
    return read_life_106(start, reading);
  }
  // A table of fractions, or a full one of single digits, is a grid with a mistake that should be named.
  const bool meant_as_grid = layout.has_fraction || (layout.is_rectangular() && layout.longest_word == 1);
  if (layout.is_table() && meant_as_grid) return read_grid(start, reading.pattern, false);
  read_rows(start, reading.pattern, layout.words);
}

}  // namespace client::patterns
