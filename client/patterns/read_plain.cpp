// The formats that draw or list their cells one by one: plaintext, Life 1.05 and 1.06, and apgcode.

#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

/// Draws a row of marks, and returns its width. Blanks are either dead cells or mere spacing.
std::int64_t draw_row(Canvas& canvas, Legend& legend, const FileLine& line, Point start,
                      bool blanks_are_dead = false) {
  std::int64_t width = 0;
  for (std::string_view rest = line.untrimmed(); !rest.empty();) {
    const std::string_view sign = take_character(rest);
    const bool is_known = sign == legend.live || sign == legend.dead;
    if (is_blank(sign[0]) && !blanks_are_dead) continue;
    if (!is_known && !is_blank(sign[0]) && !are_marks(sign))
      line.fail("unexpected {} in a row; a cell is . or O", excerpt(sign));
    const bool alive = is_known ? sign == legend.live
                                : !is_blank(sign[0]) && legend.is_alive(line, sign, !is_dead_mark(sign));
    if (alive) canvas.add(line, {start.x + width, start.y});
    ++width;
  }
  return width;
}

/// A drawing's lines, with the blank ones between its rows.
std::vector<FileLine> lines_of_drawing(FileLine line, bool hash_is_alive) {
  std::vector<FileLine> lines;
  for (FileLine next = line; !next.done(); next.advance()) {
    if (next.text().empty() || is_comment(next.text(), hash_is_alive)) continue;
    for (; !line.done() && line.number() <= next.number(); line.advance()) {
      if (is_comment(line.text(), hash_is_alive))
        doubt(line, {{}, line.number()}, "a second pattern may follow this comment");
      if (lines.size() > std::size_t{4} * life::max_side) refuse_as_too_large(line);
      lines.push_back(line);
    }
  }
  return lines;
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
  const Match pair = R"(^[,;\s]*([+-]?\d{1,15})[,;\s]+([+-]?\d{1,15})[,;\s]*$)"_re.find(text);
  if (!pair) line.fail("expected x and y, two whole numbers, not {}", excerpt(line.text()));
  return {*to_integer(pair[1]), *to_integer(pair[2])};
}

/// Life 1.05 and 1.06 name their rule on any `#R` line.
void read_rule_lines(FileLine line, Reading& reading) {
  for (; !line.done(); line.advance()) {
    if (line.text() == "#N") reading.pattern.rule = life::Rule{};
    if (line.text().starts_with("#R")) reading.set_rule(line, line.text().substr(2));
  }
}

/// Each digit is a column of five cells. w, x and y stand for blank columns, and z starts the next strip.
void draw_strips(Canvas& canvas, const FileLine& line, std::string_view code) {
  for (Point at; const Match token = "y.?|."_re.take(code);) {
    const char last = token[0].back();
    const int digit = is_digit(last) ? last - '0' : last - 'a' + 10;
    if (token[0] == "y") line.fail("in an apgcode, a digit or a letter must follow 'y'");
    for (int row = 0; token[0].size() == 1 && digit < 32 && row < 5; ++row) {
      if (((digit >> row) & 1) != 0) canvas.add(line, {at.x, at.y + row});
    }
    at.x += token[0].size() > 1 ? 4 + digit : std::max(digit - 30, 1);
    if (token[0] == "z") at = {0, at.y + 5};
  }
}

}  // namespace

void read_plaintext(FileLine start, Reading& reading) {
  const std::vector<FileLine> lines = lines_of_drawing(start, reading.hash_is_alive);
  const auto is_gap = [](const FileLine& line) { return line.text().empty(); };
  const auto fits_spacing = [&](const FileLine& line) {
    return is_gap(line) || (&line - lines.data()) % 2 == 0;
  };
  const auto gap = std::ranges::find_if(lines, is_gap);
  const bool is_spaced =
      std::ranges::count_if(lines, std::not_fn(is_gap)) > 2 && std::ranges::all_of(lines, fits_spacing);
  if (is_spaced && reading.layout != Layout::grid)
    doubt(*gap, {{Layout::grid}},
          "the rows are double-spaced. If every other row is empty, draw its dead cells");

  Pattern& pattern = reading.pattern;
  Legend legend{reading.layout};
  // Blanks are dead cells only if no mark is.
  for (const FileLine& line : lines) {
    if (Canvas trial; legend.dead.empty()) draw_row(trial, legend, line, {});
  }
  Canvas::fill(pattern, [&](Canvas& canvas) {
    Point extent;
    for (std::size_t n = 0; n < lines.size(); n += is_spaced ? 2 : 1)
      extent.x = std::max(extent.x, draw_row(canvas, legend, lines[n], {0, extent.y++}, legend.dead.empty()));
    if (!legend.dead.empty()) pattern.frame = board_size(extent.x, extent.y);
  });
  // A drawing that writes every dead cell would write an empty row too.
  const auto is_full = [&](const FileLine& line) {
    return is_gap(line) || count_characters(line.text()) == count_characters(start.text());
  };
  if (gap != lines.end() && !is_spaced && std::ranges::all_of(lines, is_full))
    pattern.warn("line {} is blank, and was taken for an empty row, not the end of the pattern",
                 gap->number());
  const std::string& mark = legend.live;
  if ((legend.dead.empty() || mark == "█") && pattern.cells && is_stretched(*pattern.cells, mark == "█"))
    pattern.warn("each character was taken for a cell, though it may be drawn with two to a cell");
  pattern.read_as =
      mark.empty() || mark == "O" ? "plaintext" : fmt::format("plaintext with {} for alive", mark);
}

void read_life_105(FileLine start, Reading& reading) {
  read_rule_lines(start, reading);
  reading.pattern.read_as = "Life 1.05";
  Legend legend{reading.layout};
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

Match match_apgcode(std::string_view line) {
  return R"(^(?:<?\S*/object/)?x[spq]\d+_([^./?#>]*)(?:/([^.?#>]*?)/?)?(?:[?#>]\S*)?$)"_re.find(line);
}

void read_apgcode(FileLine start, Reading& reading) {
  const Match parts = match_apgcode(start.text());
  const std::string_view code = parts[1];
  reading.last_line = start.number();
  reading.pattern.read_as = "an apgcode";
  if (code.empty()) start.fail("the apgcode is cut short: nothing follows '_'");
  if (const Match stray = "[^0-9a-z]"_re.find(code))
    start.fail("unexpected {} in an apgcode", excerpt(stray[0]));
  Canvas::fill(reading.pattern, [&](Canvas& canvas) { draw_strips(canvas, start, code); });
  for (FileLine line = start; line.advance(), !line.done();) {
    if (match_apgcode(line.text())) line.fail("this is a second apgcode; give one at a time");
  }
  if (!parts[2].empty()) reading.set_rule(start, parts[2]);
}

}  // namespace client::patterns
