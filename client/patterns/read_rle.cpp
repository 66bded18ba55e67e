// RLE, and MCell, whose cells are RLE on lines that start with #L.

#include "client/patterns/canvas.hpp"
#include "client/patterns/readers.hpp"

namespace client::patterns {
namespace {

constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A value may hold commas and spaces, so it runs to the next key, or to the word where the cells start.
std::string_view take_value(std::string_view& text) {
  std::size_t end = text.find_first_of("=$![#");
  if (end != npos && text[end] == '=') {
    const std::string_view with_key = trim(text.substr(0, end));
    end = with_key.find_last_not_of(letters) + 1;
  } else if (end != npos && has_any_of(text.substr(end, 1), "$!")) {
    end = text.find_last_of(blanks, end);
  }
  const std::string_view value = take(text, end);
  return value.substr(0, value.find_last_not_of(",; \t") + 1);
}

/// Returns what follows the fields on the header's line.
std::string_view read_header(const FileLine& line, Reading& reading) {
  std::string_view text = line.text();
  std::optional<std::int64_t> width;
  std::optional<std::int64_t> height;
  while (const Match field = R"(^[,;\s]*([a-zA-Z]+)\s*=\s*)"_re.take(text)) {
    const std::string key = lowercase(field[1]);
    if (key == "x" || key == "y") {
      (key == "x" ? width : height) = to_integer(take_while(text, "+-0123456789"));
    } else if (const std::string_view value = take_value(text); key == "rule" && !value.empty()) {
      reading.set_rule(line, value);
    }
  }
  if (width && height) reading.pattern.frame = board_size(*width, *height);
  take_while(text, ",; \t");
  return text;
}

/// Reads the runs of an RLE body, a line at a time.
class Body {
 public:
  Body(Canvas& canvas, int states) : canvas_(canvas), states_(states) {}

  /// Returns whether the closing `!` was on this line.
  bool read(const FileLine& line, std::string_view text) {
    while (!text.empty()) {
      if (in_script_ || text.starts_with("[[")) {
        const std::size_t close = text.find("]]");
        in_script_ = close == npos;
        text.remove_prefix(in_script_ ? text.size() : close + 2);
        continue;
      }
      if (text.front() == '#') break;
      if (text.front() == '!') return true;
      read_character(line, text);
      text.remove_prefix(1);
    }
    return false;
  }

  /// A body may omit its `!`, but must not end in the middle of a run.
  void check_open_end(const FileLine& line) const {
    if (count_ != no_count) line.fail("the pattern is cut short: it ends in a count");
    if (!started_) line.fail("the pattern is cut short: no cells follow the header");
  }

  /// Warns if a body without a closing `!` seems to be truncated.
  void warn_if_short(Pattern& pattern) const {
    constexpr std::string_view cut = "it seems cut short, with rows missing";
    const std::int64_t rows = at_.y + (at_.x > 0 ? 1 : 0);
    pattern.warnings.clear();
    if (pattern.frame && rows < pattern.frame->height)
      pattern.warn("{}: it has {} of the header's {}, and no closing !", cut, rows, pattern.frame->height);
    if (!pattern.frame && at_.x == 0) pattern.warn("{}: it ends in $, and not in !", cut);
  }

 private:
  static constexpr std::int64_t no_count = -1;

  void read_character(const FileLine& line, std::string_view& text) {
    const char c = text.front();
    if (is_blank(c)) return;
    if (is_digit(c)) {
      count_ = (count_ == no_count ? 0 : count_) * 10 + (c - '0');
      if (count_ <= life::max_side) return;
      line.fail("a run is too large: the limit is {} cells", life::max_side);
    }
    const std::int64_t length = count_ == no_count ? 1 : count_;
    count_ = no_count;
    if (length == 0) line.fail("a run has a count of 0");
    started_ = true;
    if (c == '$') {
      at_ = {0, at_.y + length};
      return;
    }
    if (is_alive(line, text)) canvas_.add(line, at_, length);
    at_.x += length;
  }

  /// Removes the first letter of a state that has two.
  [[nodiscard]] bool is_alive(const FileLine& line, std::string_view& text) const {
    const auto is_state = [](char letter) { return letter >= 'A' && letter <= 'X'; };
    if (text[0] == 'b' || text[0] == '.') return false;
    const bool is_prefix = text[0] >= 'p' && text[0] <= 'y';
    const std::string_view tag = text.substr(0, is_prefix && text.size() > 1 && is_state(text[1]) ? 2 : 1);
    if (tag == "o" || (is_prefix && tag.size() == 1)) return true;
    if (!is_state(tag.back()))
      line.fail("unexpected {} in RLE; a cell is b or o", excerpt(take_character(text)));
    const int state = tag.back() - 'A' + 1 + (is_prefix ? 24 * (tag[0] - 'o') : 0);
    if (state >= states_)
      line.fail("{} is a state of a multi-state rule, which is not supported", excerpt(tag));
    text.remove_prefix(tag.size() - 1);
    return state % 2 == 1;
  }

  Canvas& canvas_;
  int states_;
  Point at_;
  std::int64_t count_ = no_count;
  bool in_script_ = false;
  bool started_ = false;
};

}  // namespace

bool is_rle_header(std::string_view line) { return R"((?i)^[,;\s]*(x|y|rule)\s*=)"_re.test(line); }

void read_rle(FileLine start, Reading& reading) {
  reading.pattern.read_as = "RLE";
  std::string_view first = start.text();
  // A narrow window may have broken the header over lines.
  while (is_rle_header(first)) {
    first = read_header(start, reading);
    while (first.empty() && !start.done()) {
      start.advance();
      first = start.text();
    }
  }
  if (!start.done() && R"(^[$\s]*\d[\d$\s]*(!|$))"_re.test({first.begin(), start.onward().end()}))
    start.fail("these are digits, but RLE's cells are b and o. Write rows of 0 and 1 without $");
  Canvas::fill(reading.pattern, [&](Canvas& canvas) {
    Body body(canvas, reading.states);
    FileLine line = start;
    for (std::string_view text = first; !line.done(); line.advance(), text = line.text()) {
      reading.last_line = line.number();
      if (body.read(line, text)) return;
    }
    body.check_open_end(line);
    body.warn_if_short(reading.pattern);
    reading.pattern.read_as = "RLE that has no closing mark";
  });
}

void read_mcell(FileLine start, Reading& reading) {
  std::optional<life::Size> board;
  bool wraps = false;
  for (FileLine line = start; !line.done(); line.advance()) {
    std::string_view text = line.text();
    if (take_prefix(text, "#game ") && lowercase(trim(text)) != "life")
      line.fail("MCell files must be of the game Life, not {}", excerpt(trim(text)));
    if (take_prefix(text, "#rule ")) reading.set_rule(line, text);
    if (take_prefix(text, "#wrap ")) wraps = trim(text) == "1";
    if (!take_prefix(text, "#board ")) continue;
    const std::int64_t width = to_integer(take_word(text, "x ")).value_or(0);
    board = board_size(width, to_integer(take_word(text, "x ")).value_or(0));
  }
  if (wraps && board) reading.pattern.torus = board;
  Canvas::fill(reading.pattern, [&](Canvas& canvas) {
    Body body(canvas, 2);
    FileLine line = start;
    for (; !line.done(); line.advance()) {
      if (line.text().starts_with("#L ") && body.read(line, line.text().substr(2))) return;
    }
    body.check_open_end(line);
  });
  reading.pattern.read_as = "MCell";
}

}  // namespace client::patterns
