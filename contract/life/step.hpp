#pragma once

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace contract::life {

/// The next generation. For many in a row, an `Evolution` is quicker.
[[nodiscard]] Board step(const Board& board, const Rule& rule);

}  // namespace contract::life
