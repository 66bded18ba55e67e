#pragma once

#include <string>
#include <vector>

#include "contract/life/board.hpp"

namespace client::patterns {

struct DrawOptions {
  bool colour = false;
  /// Cells to set apart, such as revived ones. They have a shape of their own, so colour is not needed.
  std::vector<life::Cell> marked;
  /// The room there is, in characters. A board too large for it is drawn more finely, then scaled down.
  int columns = 160;
  int lines = 200;
};

/// The board as lines of UTF-8 for a terminal, with row and column numbers where there is room.
/// With `colour` it holds escape sequences.
[[nodiscard]] std::string draw(const life::Board& board, const DrawOptions& options = {});

}  // namespace client::patterns
