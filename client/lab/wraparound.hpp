#pragma once

#include <cstdint>
#include <optional>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// The first generation, up to 100, in which the pattern spans the torus and so can interact with itself
/// across the edge.
[[nodiscard]] std::optional<std::uint64_t> first_wraparound(const life::Board& board, const life::Rule& rule);

}  // namespace client::lab
