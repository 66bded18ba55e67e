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
/// right. Together they cover the board, and any excess wraps around the torus. Each tile has a halo: a
/// border with copies of its neighbours' cells.
struct Tiles {
  int rows = 0;
  int columns = 0;
  int halo = 0;
  int lanes = 0;
  /// The height of the board.
  int height = 0;

  bool operator==(const Tiles&) const = default;

  /// `stride`, `size` and `at` are in words.
  [[nodiscard]] std::ptrdiff_t stride() const { return std::ptrdiff_t{halo + columns + halo} * lanes; }
  [[nodiscard]] std::ptrdiff_t size() const { return stride() * (halo + rows + halo); }
  [[nodiscard]] std::ptrdiff_t at(int row, int column) const {
    return stride() * (halo + row) + std::ptrdiff_t{halo + column} * lanes;
  }
  /// A mask of the tiles in which this row is not past the bottom of the board.
  [[nodiscard]] std::uint64_t within_board(int row) const {
    return ~std::uint64_t{0} >> (63 - (height - 1 - row) / rows);
  }
};

/// The number of words in a vector.
[[nodiscard]] int lanes();

/// Steps rows `first` to `end - 1`. It reads the halo of `from`, and does not write the halo of `to`.
void step_tiles(const Tiles& tiles, const life::Rule& rule, const std::uint64_t* from, std::uint64_t* to,
                int first, int end);

/// Fills the halo above and below. Requires the left and right halo to be filled first.
void wrap_rows(const Tiles& tiles, std::uint64_t* words);

/// Counts the live cells, except in the halo and past the bottom of the board.
[[nodiscard]] std::uint64_t count_tiles(const Tiles& tiles, const std::uint64_t* words);

/// The Highway target to which the calls above are dispatched.
[[nodiscard]] std::int64_t chosen_target();
/// The targets that are compiled in.
[[nodiscard]] std::int64_t compiled_targets();

}  // namespace client::lab::kernels
