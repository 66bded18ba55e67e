#pragma once

#include <cstdint>
#include <optional>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// The first generation, of the first hundred, in which the pattern spans its torus and so can meet itself
/// round the edge.
[[nodiscard]] std::optional<std::uint64_t> first_wraparound(const life::Board& board, const life::Rule& rule);

}  // namespace client::lab
