#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::patterns {

/// A place in a file's own coordinates, which may lie far from any board.
struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

/// The contents of a pattern file, before it is placed on a board.
struct Pattern {
  /// The live cells' bounding box; none if there are no live cells.
  std::optional<life::Board> cells;
  /// Where the top left of `cells` is.
  Point corner;

  /// The header's or the grid's size, reaching right and down from (0, 0).
  std::optional<life::Size> frame;
  /// The size of board that the file asks for.
  std::optional<life::Size> torus;
  /// Where (0, 0) is on that torus, counted from its centre cell.
  std::optional<Point> origin;
  /// Only row integers have this. They have no width, so they are aligned to the frame's right edge.
  std::optional<std::size_t> widest_row_line;

  std::optional<life::Rule> rule;

  /// Such as "a 5x5 grid with a header row", for the user to check.
  std::string read_as;
  std::vector<std::string> warnings;

  [[nodiscard]] life::Size size() const { return cells ? cells->size() : life::Size{}; }

  template <typename... Values>
  void warn(fmt::format_string<Values...> warning, Values&&... values) {
    warnings.push_back(fmt::format(warning, std::forward<Values>(values)...));
  }
};

}  // namespace client::patterns
