#pragma once

// The reference model: a cell at a time, sharing no code with the engine.

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace support {

[[nodiscard]] life::Board naive_step(const life::Board& board, const life::Rule& rule);

}  // namespace support
