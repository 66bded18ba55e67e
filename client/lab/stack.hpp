#pragma once

// The kernel that steps many small boards at once, with the same logic circuits as the contract's kernel.

#include <array>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// A bit for each lane of a stack.
using LaneSet = std::uint16_t;

/// Sixteen 32x32 boards. Board `i`, called lane `i`, is bit `i` of every cell.
struct Stack {
  static constexpr int side = 32;
  static constexpr std::size_t lanes = 16;

  /// The cells are in the order of a row integer's bits, and are stored twice, so that a load at any offset
  /// wraps around.
  struct alignas(64) Row {
    std::array<LaneSet, std::size_t{2} * side> cells;
  };

  void put(std::size_t lane, const life::Board& board);
  void take(std::size_t lane, life::Board& board) const;
  void copy(std::size_t lane, const Stack& from);
  /// The lanes in which the two are equal.
  [[nodiscard]] LaneSet matches(const Stack& other) const;

  std::array<Row, side> rows{};
};

struct Repeats {
  LaneSet overwritten = 0;  ///< The lanes whose new board is what `to` held before.
  LaneSet sought = 0;       ///< The lanes whose new board is that of `sought`.
};
Repeats step_stack(const life::Rule& rule, const Stack& from, Stack& to, const Stack& sought);

}  // namespace client::lab
