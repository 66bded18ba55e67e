#pragma once

// Helpers for parsing ASCII text, whatever the locale.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace client::patterns {

using ledger::blanks;
using ledger::lowercase;
using ledger::trim;

inline constexpr std::size_t npos = std::string_view::npos;
inline constexpr std::string_view decimal_digits = "0123456789";

[[nodiscard]] constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

[[nodiscard]] inline bool made_of(std::string_view text, std::string_view alphabet) {
  return text.find_first_not_of(alphabet) == std::string_view::npos;
}
[[nodiscard]] inline bool has_any_of(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}
[[nodiscard]] inline bool starts_with_any(std::string_view text, std::string_view characters) {
  return has_any_of(text.substr(0, 1), characters);
}

inline std::string_view take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

/// If `text` starts with `prefix`, in any case, removes it. Requires a lower-case prefix.
inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (lowercase(text.substr(0, prefix.size())) != prefix) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes and returns the leading characters that are in `alphabet`.
inline std::string_view take_while(std::string_view& text, std::string_view alphabet) {
  return take(text, text.find_first_not_of(alphabet));
}

/// Removes and returns a character, or a byte that is not UTF-8.
inline std::string_view take_character(std::string_view& text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return take(text, 1);
  const std::optional<ledger::Character> character = ledger::first_character(text);
  return take(text, character ? character->bytes : 1);
}

[[nodiscard]] inline std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

/// Removes and returns the next word. Returns an empty string if there is none.
inline std::string_view take_word(std::string_view& text, std::string_view separators = blanks) {
  take_while(text, separators);
  return take(text, text.find_first_of(separators));
}

/// A signed decimal below 10^18 in magnitude, so that two can be added.
[[nodiscard]] inline std::optional<std::int64_t> to_integer(std::string_view text) {
  constexpr std::int64_t bound = 1'000'000'000'000'000'000;
  if (text.size() > 1 && text[0] == '+' && is_digit(text[1])) text.remove_prefix(1);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value > -bound && value < bound ? std::optional(value) : std::nullopt;
}

/// The start of `text`, quoted and escaped for a message.
[[nodiscard]] inline std::string excerpt(std::string_view text) {
  constexpr std::size_t max_bytes = 40;
  std::string start(text.substr(0, max_bytes));
  std::ranges::replace(start, '\t', ' ');
  return fmt::format("'{}{}'", ledger::printable(start), text.size() > max_bytes ? "..." : "");
}

/// A cursor over the lines of a text with LF line ends. A copy advances independently.
class FileLine {
 public:
  explicit FileLine(std::string_view text, std::size_t first_number = 1) : rest_(text) {
    advance();
    number_ = first_number;
  }

  [[nodiscard]] bool done() const { return done_; }

  void advance() {
    done_ = rest_.empty();
    if (!done_) ++number_;
    onward_ = rest_;
    line_ = take(rest_, rest_.find('\n'));
    take(rest_, 1);
  }

  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string_view text() const { return trim(line_); }
  [[nodiscard]] std::string_view untrimmed() const { return line_; }
  /// This line and all after it.
  [[nodiscard]] std::string_view onward() const { return onward_; }

  /// The same line, in a text that ends where a later line starts.
  [[nodiscard]] FileLine up_to(const FileLine& end) const {
    return end.done_ ? *this
                     : FileLine({onward_.begin(), std::max(onward_.begin(), end.onward_.begin())}, number_);
  }

  /// Throws `BadInput` with the line number, and with advice if the line is in an unsupported encoding.
  template <typename... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) const {
    const std::string text = fmt::format(cause, std::forward<Values>(values)...);
    const bool is_decoded = line_.find("\ufffd") == npos && text.find("\ufffd") == npos;
    throw ledger::BadInput("line {}: {}{}", number_, text,
                           is_decoded ? "" : ". This line is not UTF-8 text; save the file as UTF-8");
  }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::string_view onward_;
  std::size_t number_ = 0;
  bool done_ = false;
};

}  // namespace client::patterns
