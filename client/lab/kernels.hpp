#pragma once

// The engine's inner loops, for the instruction set in use.
//
// A board is cut into tiles, and each bit of a vector steps a tile of its own. A cell's neighbours are then
// the same bit of other vectors, so the inner loop shifts nothing.

#include <cstddef>
#include <cstdint>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab::kernels {

/// The bits of a word are 64 tiles from top to bottom, and the lanes of a vector are tiles from left to
/// right. Together they cover the board, and may go on round the torus. Around each is a halo of its
/// neighbours' cells.
struct Tiles {
  int rows = 0;
  int columns = 0;
  int halo = 0;
  int lanes = 0;
  /// Of the board.
  int height = 0;

  bool operator==(const Tiles&) const = default;

  /// In words, as are the next two.
  [[nodiscard]] std::ptrdiff_t stride() const { return std::ptrdiff_t{halo + columns + halo} * lanes; }
  [[nodiscard]] std::ptrdiff_t size() const { return stride() * (halo + rows + halo); }
  [[nodiscard]] std::ptrdiff_t at(int row, int column) const {
    return stride() * (halo + row) + std::ptrdiff_t{halo + column} * lanes;
  }
  /// The tiles in which this row is not past the bottom of the board.
  [[nodiscard]] std::uint64_t within_board(int row) const {
    return ~std::uint64_t{0} >> (63 - (height - 1 - row) / rows);
  }
};

/// Words in a vector.
[[nodiscard]] int lanes();

/// Steps the rows from `first`, and before `end`. Reads the halo of `from`, and leaves that of `to` alone.
void step_tiles(const Tiles& tiles, const life::Rule& rule, const std::uint64_t* from, std::uint64_t* to,
                int first, int end);

/// Fills the halo above and below. Requires that on the left and right to be filled.
void wrap_rows(const Tiles& tiles, std::uint64_t* words);

/// Leaves out the halo, and what is past the bottom of the board.
[[nodiscard]] std::uint64_t count_tiles(const Tiles& tiles, const std::uint64_t* words);

/// The Highway target that the calls above reach.
[[nodiscard]] std::int64_t chosen_target();
/// The targets that are compiled in.
[[nodiscard]] std::int64_t compiled_targets();

}  // namespace client::lab::kernels
