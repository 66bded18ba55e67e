#include "contract/claim.hpp"

#include <fmt/core.h>

namespace contract {
namespace {

/// Moves each cell one column to the right, and the last one to column 0.
void rotate_right(Row& row, int width) {
  const std::uint64_t last_cell = row.words.front() & 1;
  for (std::size_t i = 0; i + 1 < row.words.size(); ++i)
    row.words[i] = row.words[i] >> 1 | row.words[i + 1] << 63;
  row.words.back() >>= 1;
  row.words.at(static_cast<std::size_t>(width - 1) / 64) |= last_cell << (width - 1) % 64;
}

}  // namespace

// Anyone can make a node compute this, so it takes time in proportion to the cells, whatever the board.
life::Board least_shift(const life::Board& board) {
  std::vector<Row> rows = rows_of(board);
  std::vector<Row> least = rows;
  for (int shift = 0; shift < board.width(); ++shift) {
    for (Row& row : rows) rotate_right(row, board.width());
    const std::size_t top = least_rotation(rows.size(), [&](std::size_t y) -> const Row& { return rows[y]; });
    std::ranges::rotate(rows, rows.begin() + static_cast<std::ptrdiff_t>(top));
    if (rows < least) least = rows;
  }
  return board_of(least, board.width()).value();
}

std::string claim_text(const Account& sender, const Salt& salt, const life::Rule& rule,
                       const life::Board& start) {
  return fmt::format("lifeledger/2 claim\nsender {}\nsalt {}\nrule {}\nstart {}\n", sender.hex(), salt.hex(),
                     protocol_spelling(rule), hash_of(least_shift(start)).hex());
}

}  // namespace contract
