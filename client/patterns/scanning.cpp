#include "client/patterns/scanning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

std::string_view take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (lowercase(text.substr(0, prefix.size())) != prefix) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_while(std::string_view& text, std::string_view alphabet) {
  return take(text, text.find_first_not_of(alphabet));
}

std::string_view take_character(std::string_view& text) {
  const std::optional<ledger::Character> character = ledger::first_character(text);
  return take(text, character ? character->bytes : 1);
}

std::string_view take_word(std::string_view& text, std::string_view separators) {
  take_while(text, separators);
  return take(text, text.find_first_of(separators));
}

void blank_out(std::string& text, std::size_t begin, std::size_t end) {
  for (char& c : std::span(text).subspan(begin, std::min(end, text.size()) - begin)) c = c == '\n' ? c : ' ';
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  constexpr std::int64_t bound = 1'000'000'000'000'000'000;
  if (text.size() > 1 && text[0] == '+' && is_digit(text[1])) text.remove_prefix(1);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value > -bound && value < bound ? std::optional(value) : std::nullopt;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t max_bytes = 40;
  return fmt::format("'{}{}'", ledger::printable(text.substr(0, max_bytes)),
                     text.size() > max_bytes ? "..." : "");
}

void FileLine::advance() {
  done_ = rest_.empty();
  if (!done_) ++number_;
  onward_ = rest_;
  line_ = take(rest_, rest_.find('\n'));
  take(rest_, 1);
}

void FileLine::fail(std::string_view cause) const {
  const bool is_decoded = ledger::is_utf8(line_) && line_.find("\ufffd") == npos;
  throw ledger::BadInput(
      fmt::format("line {}: {}{}", number_, cause,
                  is_decoded ? "" : ". This line is not UTF-8 text; save the file as UTF-8"));
}

}  // namespace client::patterns
