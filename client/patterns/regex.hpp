#pragma once

// Regular expressions, written as `"^x"_re` and compiled at first use. RE2 takes linear time on any input.

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace client::patterns {

struct Match {
  /// The whole match comes first. A group that took no part is empty.
  std::array<re2::StringPiece, 5> groups;
  bool is_found = false;

  explicit operator bool() const { return is_found; }
  std::string_view operator[](std::size_t n) const { return {groups[n].data(), groups[n].size()}; }
};

struct Regex : RE2 {
  using RE2::RE2;

  [[nodiscard]] bool test(std::string_view text) const { return PartialMatch(text, *this); }

  [[nodiscard]] patterns::Match find(std::string_view text) const {
    patterns::Match match;
    match.is_found =
        Match(text, 0, text.size(), UNANCHORED, match.groups.data(), 1 + NumberOfCapturingGroups());
    return match;
  }

  /// Removes and returns the next match, with all that comes before it.
  patterns::Match take(std::string_view& text) const {
    const patterns::Match match = find(text);
    if (match) text = {match[0].end(), text.end()};
    return match;
  }

  [[nodiscard]] std::string replace(std::string text, const char* replacement = "") const {
    GlobalReplace(&text, *this, replacement);
    return text;
  }
};

template <std::size_t Size>
struct RegexText {
  std::array<char, Size> text{};
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): that is the type of a string literal.
  constexpr RegexText(const char (&literal)[Size]) { std::ranges::copy(literal, text.begin()); }
};

template <RegexText Literal>
const Regex& operator""_re() {
  static const Regex regex(Literal.text.data());
  return regex;
}

}  // namespace client::patterns
