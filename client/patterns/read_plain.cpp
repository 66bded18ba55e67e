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
      line.fail("unexpected {} in a row; a cell is . or O. If this line is a note, remove it", excerpt(sign));
    const bool alive = is_known ? sign == legend.live
                                : !is_blank(sign[0]) && legend.is_alive(line, sign, !is_dead_mark(sign));
    if (alive) canvas.add(line, {start.x + width, start.y});
    ++width;
  }
  return width;
}

/// A drawing's lines that are not blank.
std::vector<FileLine> rows_of_drawing(FileLine line, bool hash_is_alive) {
  std::vector<FileLine> rows;
  for (std::optional<FileLine> comment; !line.done(); line.advance()) {
    if (is_comment(line.text(), hash_is_alive)) comment = comment.value_or(line);
    if (line.text().empty() || is_comment(line.text(), hash_is_alive)) continue;
    if (comment) {
      const bool is_banner = line.number() == comment->number() + 1 && made_of(line.text(), "#");
      doubt(*comment, {{}, comment->number() + (is_banner ? 1 : 0)},
            "a second pattern may follow this comment. If none does, remove it");
    }
    if (rows.size() > std::size_t{4} * life::max_side) refuse_as_too_large(line);
    rows.push_back(line);
  }
  return rows;
}

/// Refuses a drawing in which two signs may stand for the same state.
void refuse_mixed_signs(std::span<const FileLine> rows, std::string_view dead, bool is_ragged) {
  const auto indent = [](const FileLine& row) { return row.untrimmed().find_first_not_of(blanks); };
  const std::string signs = fmt::format("{} \t", "^."_re.find(rows[0].text())[0]);
  for (const FileLine& row : rows) {
    if (!dead.empty() && is_ragged && &row != rows.data() && indent(row) != indent(rows[1]))
      row.fail("blanks may be dead cells here, but so is {}. Use only one", excerpt(dead));
    if (dead.empty() && !made_of(row.text(), signs))
      row.fail("there are two marks, and either may be the dead one. Draw dead cells as dots");
  }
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
  const std::vector<FileLine> rows = rows_of_drawing(start, reading.hash_is_alive);
  const auto is_apart = [](const FileLine& a, const FileLine& b) { return b.number() > a.number() + 1; };
  const auto gap = std::ranges::adjacent_find(rows, is_apart);
  // A comment directly above the rows shows that the lines are not spaced.
  const bool is_headed = R"((^|\n)[ \t]*!.*\n$)"_re.test(reading.file.up_to(start).onward());
  std::size_t step = is_headed || rows.size() < 3 ? 1 : rows[1].number() - start.number();
  for (const FileLine& row : rows) step = (row.number() - start.number()) % step == 0 ? step : 1;
  if (step > 1 && reading.layout != Layout::grid)
    doubt(FileLine("", start.number() + 1), {{Layout::grid}},
          "the rows are double-spaced. If the blank lines are rows, draw their dead cells");

  Pattern& pattern = reading.pattern;
  Legend legend{reading.layout};
  bool is_ragged = false;
  for (const FileLine& row : rows) {
    // Blanks are dead cells only if no mark is.
    Canvas trial;
    draw_row(trial, legend, row, {});
    is_ragged = is_ragged || count_characters(row.text()) != count_characters(start.text());
  }
  refuse_mixed_signs(rows, legend.dead, is_ragged);
  Canvas::fill(pattern, [&](Canvas& canvas) {
    std::int64_t width = 0;
    for (const FileLine& row : rows) {
      const auto y = static_cast<std::int64_t>((row.number() - start.number()) / step);
      width = std::max(width, draw_row(canvas, legend, row, {0, y}, legend.dead.empty()));
      if (!legend.dead.empty()) pattern.frame = board_size(width, y + 1);
    }
  });
  // A drawing that writes every dead cell would write an empty row too.
  if (gap != rows.end() && step == 1 && !is_ragged)
    pattern.warn("line {} is blank, and was taken for an empty row, not the end of the pattern",
                 gap->number() + 1);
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
      if (text.empty() || is_comment(text, reading.hash_is_alive)) continue;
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
