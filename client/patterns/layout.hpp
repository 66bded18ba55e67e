#pragma once

// Some tables can be read in more than one way. Then the reader refuses, and the user says which.

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <string_view>

#include "client/patterns/scanning.hpp"
#include "ledger/base/errors.hpp"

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

inline constexpr auto layouts_in_order =
    std::to_array<std::string_view>({"", "grid", "rows", "column", "xy", "yx", "live-x", "live-o"});

/// Throws `BadInput`.
[[nodiscard]] inline Layout parse_layout(std::string_view name) {
  const auto* const found = std::ranges::find(layouts_in_order, lowercase(name));
  if (found != layouts_in_order.end()) return static_cast<Layout>(found - layouts_in_order.begin());
  throw ledger::BadInput("{} is not a layout: give {}", excerpt(name), layout_names);
}

/// "give --as rows or --as grid".
[[nodiscard]] inline std::string how_to_choose(std::initializer_list<Layout> layouts) {
  std::string advice;
  for (const Layout layout : layouts) {
    advice += advice.empty() ? "give --as " : " or --as ";
    advice += layouts_in_order[static_cast<std::size_t>(layout)];
  }
  return advice;
}

}  // namespace client::patterns
