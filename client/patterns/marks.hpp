#pragma once

// The characters that people draw cells with.

#include <string>
#include <string_view>

#include "client/patterns/layout.hpp"
#include "client/patterns/regex.hpp"

namespace client::patterns {

[[nodiscard]] inline bool is_dead_mark(std::string_view sign) { return "^[-.·_░□○]$"_re.test(sign); }

/// Any symbol that has no other meaning in a file can be a live cell. So can a letter or a digit in a
/// drawing.
[[nodiscard]] inline bool are_marks(std::string_view signs) {
  return !R"([\s\pC\pM,;:|"'`~!?>()[\]{}\x{fffd}])"_re.test(signs);
}

/// Checks that a pattern uses one mark for each state. A third mark is a mistake or a third state.
struct Legend {
  Layout layout = Layout::unknown;
  std::string live;
  std::string dead;

  bool is_alive(const FileLine& line, std::string_view sign, bool alive) {
    if (sign == (alive ? live : dead)) return alive;
    std::string name = sign.size() > 1 ? lowercase(sign) : std::string(sign);
    name = sign == "o" || sign == "*" ? "O" : sign == "x" ? "X" : sign == "·" ? "." : name;
    if ((layout == Layout::live_x || layout == Layout::live_o) && (name == "X" || name == "O"))
      alive = (name == "X") == (layout == Layout::live_x);
    std::string& known = alive ? live : dead;
    if (known.empty()) known = name;
    if (known == name) return alive;
    if ("^(XO|OX)$"_re.test(known + name))
      doubt(line, {{Layout::live_x, Layout::live_o}}, "there are both X and O");
    line.fail("unexpected {}: {} cells are {} so far. If this line is a note, remove it", excerpt(sign),
              alive ? "live" : "dead", excerpt(known));
  }
};

}  // namespace client::patterns
