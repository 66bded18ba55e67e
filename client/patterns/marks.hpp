#pragma once

// The characters that people draw cells with.

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "client/patterns/layout.hpp"
#include "client/patterns/scanning.hpp"

namespace client::patterns {

struct Mark {
  /// Equivalent characters, such as O, o and *, have the same name.
  std::string_view name;
  bool alive = false;
};

inline constexpr auto signs = std::to_array<std::pair<std::string_view, Mark>>({
    {".", {".", false}},
    {"O", {"O", true}},
    {"o", {"O", true}},
    {"*", {"O", true}},
    {"X", {"X", true}},
    {"x", {"X", true}},
    {"#", {"#", true}},
    {"@", {"@", true}},
    {"█", {"█", true}},
    {"■", {"■", true}},
    {"●", {"●", true}},
    {"-", {"-", false}},
    {"_", {"_", false}},
    {"·", {".", false}},
    {"░", {"░", false}},
    {"□", {"□", false}},
    {"○", {"○", false}},
});

inline bool is_x_or_o(std::string_view name) { return name == "X" || name == "O"; }

/// If `text` starts with a mark, removes it.
[[nodiscard]] inline std::optional<Mark> take_mark(std::string_view& text) {
  for (const auto& [sign, mark] : signs) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return mark;
  }
  return std::nullopt;
}

/// Counts the marks. Returns 0 if the text has anything other than marks and characters of `between`.
[[nodiscard]] inline std::size_t count_marks(std::string_view text, std::string_view between = {}) {
  std::size_t count = 0;
  for (take_while(text, between); take_mark(text); take_while(text, between)) ++count;
  return text.empty() ? count : 0;
}

/// Checks that a pattern uses one mark for live cells and one for dead ones. A third mark is a mistake or a
/// third state.
class Legend {
 public:
  explicit Legend(Layout layout) : layout_(layout) {}

  /// Fails at `line` if a different mark was already used for the same state.
  [[nodiscard]] bool is_alive(const FileLine& line, Mark mark) {
    if (layout_ == Layout::live_x || layout_ == Layout::live_o) {
      if (is_x_or_o(mark.name)) mark.alive = (mark.name == "X") == (layout_ == Layout::live_x);
    }
    std::string& known = names_[mark.alive ? 1 : 0];
    if (known.empty()) known = mark.name;
    if (known == mark.name) return mark.alive;
    if (is_x_or_o(known) && is_x_or_o(mark.name)) {
      line.fail("there are both X and O, and either may be the live cell; " +
                how_to_choose({Layout::live_x, Layout::live_o}));
    }
    line.fail(fmt::format("unexpected {}: {} cells are {} so far", excerpt(mark.name),
                          mark.alive ? "live" : "dead", excerpt(known)));
  }

  /// Empty until a live cell has been read.
  [[nodiscard]] const std::string& live_mark() const { return names_[1]; }

 private:
  Layout layout_;
  std::array<std::string, 2> names_;
};

}  // namespace client::patterns
