#pragma once

// Some tables can be read in more than one way. Then the reader refuses, and the user says which.

#include <initializer_list>
#include <string>
#include <string_view>

namespace client::patterns {

enum class Layout {
  unknown,
  grid,    ///< A field for each cell. Empty ones and 0 are dead, and any other number is alive.
  rows,    ///< Every number is a row integer.
  column,  ///< One row integer on each line, which may hold separators or follow an index.
  xy,      ///< A live cell on each line.
  yx,
  live_x,  ///< Cells of X and O, of which X is alive.
  live_o,
};

inline constexpr std::string_view layout_names = "grid, rows, column, xy, yx, live-x or live-o";

/// Throws `BadInput`.
[[nodiscard]] Layout parse_layout(std::string_view name);

/// "give --as rows or --as grid".
[[nodiscard]] std::string how_to_choose(std::initializer_list<Layout> layouts);

}  // namespace client::patterns
