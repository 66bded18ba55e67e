#include "client/patterns/marks.hpp"

#include <fmt/core.h>

namespace client::patterns {
namespace {

constexpr auto signs = std::to_array<std::pair<std::string_view, Mark>>({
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

bool is_x_or_o(std::string_view name) { return name == "X" || name == "O"; }

}  // namespace

std::optional<Mark> take_mark(std::string_view& text) {
  for (const auto& [sign, mark] : signs) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return mark;
  }
  return std::nullopt;
}

std::size_t count_marks(std::string_view text, std::string_view between) {
  std::size_t count = 0;
  for (take_while(text, between); take_mark(text); take_while(text, between)) ++count;
  return text.empty() ? count : 0;
}

bool Legend::is_alive(const FileLine& line, Mark mark) {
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

}  // namespace client::patterns
