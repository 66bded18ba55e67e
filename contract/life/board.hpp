#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "contract/base/invariant.hpp"

namespace contract::life {

inline constexpr int max_side = 16384;

struct Cell {
  int x = 0;  ///< Column, from the left.
  int y = 0;  ///< Row, from the top.
  auto operator<=>(const Cell&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// A grid of cells that wraps around at its edges, with one bit for each cell.
///
/// A row is the protocol's row integer, least significant word first: column x is bit `width - 1 - x`.
/// Bits from `width` up are always zero.
class Board {
 public:
  /// Creates a board of dead cells. Requires each side to be 1 to `max_side`.
  Board(int width, int height) : width_(width), height_(height) {
    invariant(width >= 1 && width <= max_side && height >= 1 && height <= max_side,
              "a board's size is legal");
    words_.resize(words_per_row() * static_cast<std::size_t>(height));
  }

  explicit Board(Size size) : Board(size.width, size.height) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Size size() const { return {width_, height_}; }
  [[nodiscard]] std::size_t words_per_row() const { return (static_cast<std::size_t>(width_) + 63) / 64; }

  /// These require the cell to be on the board.
  [[nodiscard]] bool alive(Cell cell) const {
    const unsigned bit = bit_of(cell);
    return ((row(cell.y)[bit / 64] >> (bit % 64)) & 1) != 0;
  }

  void set(Cell cell, bool alive = true) {
    const unsigned bit = bit_of(cell);
    const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
    std::uint64_t& word = row(cell.y)[bit / 64];
    word = alive ? word | mask : word & ~mask;
  }

  [[nodiscard]] std::uint64_t population() const {
    std::uint64_t count = 0;
    for (const std::uint64_t word : words_) count += static_cast<std::uint64_t>(std::popcount(word));
    return count;
  }

  [[nodiscard]] std::span<const std::uint64_t> words() const { return words_; }
  [[nodiscard]] std::span<std::uint64_t> words() { return words_; }
  [[nodiscard]] std::span<const std::uint64_t> row(int y) const {
    return words().subspan(static_cast<std::size_t>(y) * words_per_row(), words_per_row());
  }
  [[nodiscard]] std::span<std::uint64_t> row(int y) {
    return words().subspan(static_cast<std::size_t>(y) * words_per_row(), words_per_row());
  }

  bool operator==(const Board&) const = default;

 private:
  [[nodiscard]] unsigned bit_of(Cell cell) const {
    invariant(cell.x >= 0 && cell.x < width_ && cell.y >= 0 && cell.y < height_, "the cell is on the board");
    return static_cast<unsigned>(width_ - 1 - cell.x);
  }

  int width_;
  int height_;
  std::vector<std::uint64_t> words_;
};

/// Whether the predicate holds for every live cell. It goes in reading order, and stops at the first failure.
template <typename Predicate>
[[nodiscard]] bool all_live_cells(const Board& board, Predicate holds) {
  for (int y = 0; y < board.height(); ++y) {
    const auto row = board.row(y);
    for (std::size_t i = row.size(); i-- > 0;) {
      for (std::uint64_t word = row[i]; word != 0;) {
        const int bit = 63 - std::countl_zero(word);
        if (!holds(Cell{board.width() - 1 - (64 * static_cast<int>(i) + bit), y})) return false;
        word ^= std::uint64_t{1} << bit;
      }
    }
  }
  return true;
}

/// Visits in reading order.
template <typename Visitor>
void for_each_live_cell(const Board& board, Visitor visit) {
  std::ignore = all_live_cells(board, [&](Cell cell) {
    visit(cell);
    return true;
  });
}

}  // namespace contract::life

namespace life = contract::life;
