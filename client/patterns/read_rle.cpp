// RLE, and MCell, whose cells are RLE on lines that start with #L.

#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

/// Returns what follows the fields on the header's line.
std::string_view read_header(const FileLine& line, Reading& reading) {
  std::string_view text = line.text();
  Point size;
  while (const Match field = R"(^[,;\s]*([a-zA-Z]+)\s*=)"_re.take(text)) {
    const std::string key = lowercase(field[1]);
    // A value may hold commas and spaces, so it runs to the next key, or to the word where the cells start.
    const Regex& other = R"(^\s*([^=$![#]*?)[,;\s]*(?:[a-zA-Z]+\s*=|\s[^\s=$![#]*[$!]|[[#]|$))"_re;
    const Match found = (key == "x" || key == "y" ? R"(^\s*([-+\d]*))"_re : other).find(text);
    if (!found) line.fail("{} is not a value for {}", excerpt(text), key);
    const std::string_view value = found[1];
    text = {value.end(), text.end()};
    if (key == "x" || key == "y") (key == "x" ? size.x : size.y) = to_integer(value).value_or(0);
    if (key == "rule" && !value.empty()) reading.set_rule(line, value);
  }
  if (size.x != 0 || size.y != 0) reading.pattern.frame = board_size(size.x, size.y);
  take_while(text, ",; \t");
  return text;
}

/// Removes the rest of a cell's tag from `text`.
bool is_alive(const FileLine& line, std::string_view tag, std::string_view& text, int states) {
  const auto is_state = [](std::string_view sign) {
    return !sign.empty() && sign[0] >= 'A' && sign[0] <= 'X';
  };
  const bool is_prefix = tag[0] >= 'p' && tag[0] <= 'y';
  if (tag == "b" || tag == ".") return false;
  if (tag == "o" || (is_prefix && !is_state(text))) return true;
  if (!is_prefix && !is_state(tag)) line.fail("unexpected {} in RLE; a cell is b or o", excerpt(tag));
  if (is_prefix) tag = {tag.begin(), take(text, 1).end()};
  const int state = tag.back() - 'A' + 1 + (is_prefix ? 24 * (tag[0] - 'o') : 0);
  if (state >= states) line.fail("{} is a state of a multi-state rule, which is not supported", excerpt(tag));
  return state % 2 == 1;
}

/// Reads runs from `text` on, and from the later lines that start with `prefix`. Without a closing `!`, it
/// returns where they end, which must not be in the middle of a run.
std::optional<Point> read_runs(FileLine line, std::string_view text, std::string_view prefix, Canvas& canvas,
                               Reading& reading) {
  Point at;
  std::optional<std::int64_t> count;
  bool in_script = false;
  for (; !line.done(); line.advance(), text = line.text()) {
    reading.last_line = line.number();
    if (take(text, prefix.size()) != prefix) continue;
    while (!text.empty() && (in_script || text[0] != '#')) {
      if (text.starts_with(in_script ? "]]" : "[[")) {
        in_script = take(text, 2) == "[[";
        continue;
      }
      const std::string_view tag = take_character(text);
      if (in_script || is_blank(tag[0])) continue;
      if (tag == "!") return std::nullopt;
      if (is_digit(tag[0])) {
        count = count.value_or(0) * 10 + (tag[0] - '0');
        if (count > life::max_side) line.fail("a run is too large: the limit is {} cells", life::max_side);
        continue;
      }
      const std::int64_t length = std::exchange(count, {}).value_or(1);
      if (length == 0) line.fail("a run has a count of 0");
      if (tag != "$" && is_alive(line, tag, text, reading.states)) canvas.add(line, at, length);
      at = tag == "$" ? Point{0, at.y + length} : Point{at.x + length, at.y};
    }
  }
  if (count) line.fail("the pattern is cut short: it ends in a count");
  if (at.x + at.y == 0) line.fail("the pattern is cut short: no cells follow the header");
  return at;
}

}  // namespace

void read_rle(FileLine start, Reading& reading) {
  std::string_view first = start.text();
  // A narrow window may have broken the header over lines.
  while (is_rle_header(first)) {
    for (first = read_header(start, reading); first.empty() && !start.done(); first = start.text())
      start.advance();
  }
  if (!start.done() && R"(^[$\s]*\d[\d$\s]*(!|$))"_re.test({first.begin(), start.onward().end()}))
    start.fail("these are digits, but RLE's cells are b and o. Write rows of 0 and 1 without $");
  Pattern& pattern = reading.pattern;
  std::optional<Point> end;
  Canvas::fill(pattern, [&](Canvas& canvas) { end = read_runs(start, first, "", canvas, reading); });
  pattern.read_as = end ? "RLE that has no closing mark" : "RLE";
  if (pattern.frame && pattern.corner.y + pattern.size().height > pattern.frame->height)
    pattern.warn("it has more rows than the header's {}, so it may be two patterns", pattern.frame->height);
  if (!end) return;
  constexpr std::string_view cut = "it seems cut short, with rows missing";
  const std::int64_t rows = end->y + (end->x > 0 ? 1 : 0);
  if (pattern.frame && rows < pattern.frame->height)
    pattern.warn("{}: it has {} of the header's {}, and no closing !", cut, rows, pattern.frame->height);
  if (!pattern.frame && end->x == 0) pattern.warn("{}: it ends in $, and not in !", cut);
}

void read_mcell(FileLine start, Reading& reading) {
  for (FileLine line = start; !line.done(); line.advance()) {
    std::string_view text = line.text();
    if (take_prefix(text, "#game ") && lowercase(trim(text)) != "life")
      line.fail("MCell files must be of the game Life, not {}", excerpt(trim(text)));
    if (take_prefix(text, "#rule ")) reading.set_rule(line, text);
  }
  const Match board = R"((?im)^[ \t]*#board +(\d{1,5}) ?x ?(\d{1,5}) *$)"_re.find(start.onward());
  if (board && R"((?im)^[ \t]*#wrap +1 *$)"_re.test(start.onward()))
    reading.pattern.torus = board_size(*to_integer(board[1]), *to_integer(board[2]));
  Canvas::fill(reading.pattern, [&](Canvas& canvas) { read_runs(start, "", "#L ", canvas, reading); });
  reading.pattern.read_as = "MCell";
}

}  // namespace client::patterns
