#pragma once

// The kernel that steps many small boards at once, with the circuits of the contract's own.

#include "contract/life/board.hpp"
#include "contract/life/kernels.hpp"

namespace client::lab {

/// Sixteen 32x32 boards, one in each lane.
using Stack = std::array<life::kernels::Line<std::uint32_t>, 32>;
/// A bit for each lane of a stack.
using LaneSet = std::uint32_t;

struct Repeats {
  LaneSet overwritten = 0;  ///< The lanes whose new board is what `to` held before.
  LaneSet sought = 0;       ///< The lanes whose new board is that of `sought`.
};
Repeats step_stack(const life::Rule& rule, const Stack& from, Stack& to, const Stack& sought);

}  // namespace client::lab
