// Arrays as JSON, Python, numpy, MATLAB or C writes them.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/patterns/readers.hpp"
#include "client/patterns/records.hpp"

namespace client::patterns {
namespace {

constexpr std::string_view openers = "[({";
constexpr std::string_view closers = "])}";

bool is_one_of(char c, std::string_view characters) { return characters.find(c) != npos; }

/// A table may have brackets in its title or its remarks, but its lines of values start outside them.
bool is_array(FileLine line) {
  if (!has_any_of(line.onward(), openers)) return false;
  std::int64_t depth = 0;
  bool began = false;
  std::string_view last;
  for (; !line.done(); line.advance()) {
    const std::string_view text = without_remark(line.text());
    if (text.empty() || is_comment(text)) continue;
    if (depth == 0 && (is_digit(text[0]) || text[0] == ',') && !text.ends_with(':')) return false;
    began = began || is_one_of(text[0], openers) || has_any_of(text, "=");
    for (const char c : text) depth += is_one_of(c, openers) ? 1 : is_one_of(c, closers) ? -1 : 0;
    last = text.substr(0, text.find_last_not_of(",; \t") + 1);
  }
  return depth > 0 ? began : !last.empty() && is_one_of(last.back(), closers);
}

class Unwrapper {
 public:
  explicit Unwrapper(const FileLine& start) : start_(start), text_(start.onward()) {}

  std::string run() && {
    std::ranges::replace(text_, '\'', '"');
    std::ranges::replace(text_, '\t', ' ');
    for (FileLine line = start_; !line.done() && !is_over_; line.advance()) read(line);
    if (depth_ > 0 && !is_over_) fail(text_.size() - 1, "the array is cut short: a bracket is not closed");
    blank_up_to(text_.size());
    if (rows_ == 1) std::ranges::replace(text_, end_of_row, ' ');
    return std::move(text_);
  }

 private:
  void read(const FileLine& line) {
    const std::string_view text = line.text();
    const auto begin = static_cast<std::size_t>(text.data() - start_.onward().data());
    if (is_comment(text) || text.starts_with("//")) return blank_out(text_, begin, begin + text.size());
    const std::size_t end = begin + without_remark(text).size();
    blank_out(text_, end, begin + text.size());
    bool has_words = false;
    for (std::size_t at = begin; at < end && !is_over_; ++at) {
      if (is_one_of(text_[at], "([")) blank_lone_number(at);
      const char c = text_[at];
      if (is_one_of(c, openers)) open(at);
      if (is_one_of(c, closers) && depth_ > 0) close(at);
      // What follows is such as numpy's `dtype=uint8`.
      is_over_ = c == '=' && depth_ > 0 && rows_ > 0;
      if (depth_ > 0 || (!is_letter(c) && c != '=')) continue;
      has_words = true;
      start_afresh(at);
    }
    if (has_words && depth_ == 0 && !has_values_) start_afresh(begin + text.size());
  }

  /// `(32) [` and `Out[7]:` hold no value, and `int64(4)` is no array.
  void blank_lone_number(std::size_t opener) {
    std::string_view rest = std::string_view(text_).substr(opener + 1);
    const std::size_t closer = opener + 1 + take_while(rest, decimal_digits).size();
    const bool is_round = text_[opener] == '(';
    if (closer == opener + 1 || !take_prefix(rest, is_round ? ")" : "]")) return;
    take_while(rest, " ");
    if (starts_with_any(rest, is_round ? "[{" : "{:")) return blank_out(text_, opener, closer + 1);
    std::size_t name = opener;
    while (name > done_ &&
           (is_letter(text_[name - 1]) || is_digit(text_[name - 1]) || text_[name - 1] == '.'))
      --name;
    if (!is_round || depth_ == 0 || !is_letter(text_[name])) return;
    blank_out(text_, name, opener + 1);
    blank_out(text_, closer, closer + 1);
  }

  /// Brackets so far were those of a title or a declaration, as in `int board[3][3] =`.
  void start_afresh(std::size_t at) {
    if (has_values_) fail(at, "there is other text after the array; give only the array");
    if (rows_ > 0) blank_out(text_, 0, at);
    rows_ = 0;
    is_complete_ = false;
  }

  void open(std::size_t at) {
    if (depth_ > 0) require_no_values_up_to(at);
    blank_up_to(at + 1);
    ++depth_;
    is_in_row_ = true;
  }

  void close(std::size_t at) {
    --depth_;
    if (!std::exchange(is_in_row_, false)) {
      require_no_values_up_to(at);
      is_complete_ = true;
      return blank_up_to(at + 1);
    }
    if (is_complete_) fail(at, "the array holds more than one board; give only one");
    const std::string_view row = trim(std::string_view(text_).substr(done_, at - done_));
    has_values_ = has_values_ || (!row.empty() && !is_letter(row[0]) && has_any_of(row, ", ")) || depth_ > 0;
    drop_trailing_commas(at);
    text_[at] = end_of_row;
    done_ = at + 1;
    ++rows_;
  }

  /// A comma at the end of a line or a row does not leave an empty cell, as it does in CSV.
  void drop_trailing_commas(std::size_t end) {
    const bool is_whole_array = depth_ == 0 && rows_ == 0;
    for (bool at_end = true; end-- > done_;) {
      char& c = text_[end];
      if (c == ',' && at_end) c = ' ';
      at_end = (c == '\n' && is_whole_array) || (at_end && is_blank(c));
    }
  }

  void require_no_values_up_to(std::size_t end) const {
    std::string_view between = std::string_view(text_).substr(done_, end - done_);
    for (std::string_view word; !(word = take_word(between, ",; \t\n")).empty();) {
      if (!is_letter(word[0])) fail(end, fmt::format("{} stands between the array's rows", excerpt(word)));
    }
  }

  void blank_up_to(std::size_t end) { blank_out(text_, std::exchange(done_, end), end); }

  [[noreturn]] void fail(std::size_t at, std::string_view cause) const {
    FileLine line = start_;
    line.advance_to(start_.onward().data() + at);
    line.fail(cause);
  }

  FileLine start_;
  std::string text_;
  /// All before this has been dealt with.
  std::size_t done_ = 0;
  std::int64_t depth_ = 0;
  std::int64_t rows_ = 0;
  bool is_in_row_ = false;
  bool has_values_ = false;
  /// An array of rows has been closed.
  bool is_complete_ = false;
  bool is_over_ = false;
};

}  // namespace

std::optional<std::string> without_brackets(const FileLine& start) {
  return is_array(start) ? std::optional(Unwrapper(start).run()) : std::nullopt;
}

}  // namespace client::patterns
