// The formats that draw or list their cells one by one: plaintext, Life 1.05 and 1.06, and apgcode.

#include <fmt/core.h>

#include <algorithm>

#include "client/patterns/canvas.hpp"
#include "client/patterns/marks.hpp"
#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

/// Draws a row of marks, and returns its width. Blanks are either dead cells or mere spacing.
std::int64_t draw_row(Canvas& canvas, Legend& legend, const FileLine& line, Point start,
                      bool blanks_are_dead = false) {
  std::int64_t width = 0;
  for (std::string_view rest = line.untrimmed(); !rest.empty();) {
    if (is_blank(rest[0])) {
      rest.remove_prefix(1);
      width += blanks_are_dead ? 1 : 0;
    } else if (const std::optional<Mark> mark = take_mark(rest)) {
      if (legend.is_alive(line, *mark)) canvas.add(line, {start.x + width, start.y});
      ++width;
    } else {
      line.fail(fmt::format("unexpected {} in the row {}; a cell is . or O", excerpt(take_character(rest)),
                            excerpt(line.text())));
    }
  }
  return width;
}

bool draws_dead_cells(FileLine line, const Reading& reading) {
  Legend legend(reading.layout);
  for (; !line.done(); line.advance()) {
    if (is_comment(line.text(), reading.hash_is_alive)) continue;
    for (std::string_view rest = line.text(); const std::optional<Mark> mark = take_mark(rest);
         take_while(rest, blanks)) {
      if (!legend.is_alive(line, *mark)) return true;
    }
  }
  return false;
}

/// Whether cells seem to be two characters wide: every other column is blank, or, with block characters,
/// repeats the one before.
bool is_stretched(const life::Board& cells, bool is_of_blocks) {
  bool stretched = cells.population() >= 3 && cells.width() > 2;
  life::for_each_live_cell(cells, [&](life::Cell cell) {
    const int twin = cell.x ^ 1;
    stretched =
        stretched && (is_of_blocks ? twin < cells.width() && cells.alive({twin, cell.y}) : cell.x % 2 == 0);
  });
  return stretched;
}

Point read_point(const FileLine& line, std::string_view text) {
  constexpr std::string_view separators = ",; \t";
  const auto x = to_integer(take_word(text, separators));
  const auto y = to_integer(take_word(text, separators));
  if (!x || !y || !made_of(text, separators)) {
    line.fail(fmt::format("expected x and y, two whole numbers of at most 18 digits, not {}",
                          excerpt(line.text())));
  }
  return {*x, *y};
}

constexpr std::string_view base36 = "0123456789abcdefghijklmnopqrstuvwxyz";

void draw_strips(Canvas& canvas, const FileLine& line, std::string_view code) {
  constexpr int strip_height = 5;
  Point at;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const std::size_t digit = base36.find(code[i]);
    if (digit == std::string_view::npos)
      line.fail(fmt::format("unexpected {} in an apgcode", excerpt(code.substr(i, 1))));
    if (code[i] == 'z') {
      at = {0, at.y + strip_height};
    } else if (code[i] == 'y') {
      const std::size_t more = ++i < code.size() ? base36.find(code[i]) : std::string_view::npos;
      if (more == std::string_view::npos) line.fail("in an apgcode, a digit or a letter must follow 'y'");
      at.x += 4 + static_cast<std::int64_t>(more);
    } else if (code[i] == 'w' || code[i] == 'x') {
      at.x += code[i] == 'w' ? 2 : 3;
    } else {
      for (int row = 0; row < strip_height; ++row) {
        if (((digit >> row) & 1) != 0) canvas.add(line, {at.x, at.y + row});
      }
      ++at.x;
    }
  }
}

}  // namespace

void read_plaintext(FileLine start, Reading& reading) {
  const bool blanks_are_dead = !draws_dead_cells(start, reading);
  Legend legend(reading.layout);
  Canvas::fill(reading.pattern, [&](Canvas& canvas) {
    Point extent;
    std::int64_t y = 0;
    for (FileLine line = start; !line.done(); line.advance()) {
      if (is_comment(line.text(), reading.hash_is_alive)) continue;
      if (!line.text().empty()) {
        const std::int64_t width = draw_row(canvas, legend, line, {0, y}, blanks_are_dead);
        extent = {std::max(extent.x, width), y + 1};
      }
      ++y;
    }
    if (!blanks_are_dead) reading.pattern.frame = board_size(extent.x, extent.y);
  });
  const std::string& mark = legend.live_mark();
  if ((blanks_are_dead || mark == "█") && reading.pattern.cells &&
      is_stretched(*reading.pattern.cells, mark == "█"))
    reading.pattern.warnings.emplace_back(
        "each character was taken for a cell, though it may be drawn with two to a cell");
  reading.pattern.read_as =
      mark.empty() || mark == "O" ? "plaintext" : fmt::format("plaintext with {} for alive", mark);
}

void read_rule_lines(FileLine line, Reading& reading) {
  for (; !line.done(); line.advance()) {
    if (line.text() == "#N") reading.pattern.rule = life::Rule{};
    if (line.text().starts_with("#R")) reading.set_rule(line, line.text().substr(2));
  }
}

void read_life_105(FileLine start, Reading& reading) {
  read_rule_lines(start, reading);
  reading.pattern.read_as = "Life 1.05";
  Legend legend(reading.layout);
  Canvas::fill(reading.pattern, [&](Canvas& canvas) {
    Point at;
    for (FileLine line = start; !line.done(); line.advance()) {
      const std::string_view text = line.text();
      if (text.starts_with("#P")) at = text == "#P" ? Point{} : read_point(line, text.substr(2));
      if (text.empty() || is_comment(text)) continue;
      draw_row(canvas, legend, line, at);
      ++at.y;
    }
  });
}

void read_life_106(FileLine start, Reading& reading) {
  read_rule_lines(start, reading);
  reading.pattern.read_as = "Life 1.06";
  reading.pattern.origin = Point{};
  Canvas::fill(reading.pattern, [&](Canvas& canvas) {
    for (FileLine line = start; !line.done(); line.advance()) {
      if (!line.text().empty() && !is_comment(line.text())) canvas.add(line, read_point(line, line.text()));
    }
  });
}

bool is_apgcode(std::string_view line) {
  if (!line.starts_with("xs") && !line.starts_with("xp") && !line.starts_with("xq")) return false;
  line.remove_prefix(2);
  return !take_while(line, decimal_digits).empty() && line.starts_with('_') && !has_any_of(line, "./");
}

void read_apgcode(FileLine start, Reading& reading) {
  const std::string_view code = start.text().substr(start.text().find('_') + 1);
  reading.pattern.read_as = "an apgcode";
  if (code.empty()) start.fail("the apgcode is cut short: nothing follows '_'");
  Canvas::fill(reading.pattern, [&](Canvas& canvas) { draw_strips(canvas, start, code); });
  for (start.advance(); !start.done(); start.advance()) {
    if (is_apgcode(start.text())) start.fail("this is a second apgcode; give one at a time");
  }
}

}  // namespace client::patterns
