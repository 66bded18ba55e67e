#pragma once

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace contract::life {

/// The next generation. The lab's `Evolution` is faster for many generations in a row.
[[nodiscard]] Board step(const Board& board, const Rule& rule);

}  // namespace contract::life
