#include "contract/life/board.hpp"

#include <bit>

#include "contract/base/invariant.hpp"

namespace contract::life {
namespace {

unsigned bit_of(const Board& board, Cell cell) {
  invariant(cell.x >= 0 && cell.x < board.width() && cell.y >= 0 && cell.y < board.height(),
            "the cell is on the board");
  return static_cast<unsigned>(board.width() - 1 - cell.x);
}

}  // namespace

Board::Board(int width, int height) : width_(width), height_(height) {
  invariant(width >= 1 && width <= max_side && height >= 1 && height <= max_side, "a board's size is legal");
  words_.resize(words_per_row() * static_cast<std::size_t>(height));
}

bool Board::alive(Cell cell) const {
  const unsigned bit = bit_of(*this, cell);
  return ((row(cell.y)[bit / 64] >> (bit % 64)) & 1) != 0;
}

void Board::set(Cell cell, bool alive) {
  const unsigned bit = bit_of(*this, cell);
  const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
  std::uint64_t& word = row(cell.y)[bit / 64];
  word = alive ? word | mask : word & ~mask;
}

std::uint64_t Board::population() const {
  std::uint64_t count = 0;
  for (const std::uint64_t word : words_) count += static_cast<std::uint64_t>(std::popcount(word));
  return count;
}

}  // namespace contract::life
