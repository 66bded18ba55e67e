#pragma once

#include <string>
#include <vector>

#include "contract/life/board.hpp"

namespace client::patterns {

struct DrawOptions {
  bool colour = false;
  /// Cells to highlight, such as revived ones. They get their own symbol, so colour is not needed.
  std::vector<life::Cell> marked;
  /// The available space, in characters. A larger board is drawn with smaller dots, and then scaled down.
  int columns = 160;
  int lines = 200;
};

/// The board as lines of UTF-8 for a terminal, with row and column numbers where there is room.
/// With `colour` it holds escape sequences.
[[nodiscard]] std::string draw(const life::Board& board, const DrawOptions& options = {});

}  // namespace client::patterns
