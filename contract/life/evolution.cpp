#include "contract/life/evolution.hpp"

#include <bit>
#include <cstring>
#include <span>

#include "contract/base/invariant.hpp"

namespace contract::life {

Evolution::Evolution(const Board& board, const Rule& rule)
    : size_(board.size()),
      rule_(rule),
      bands_{.columns = board.words_per_row(),
             .last_column_bits = (board.width() - 1) % 64 + 1,
             .rows = (board.height() + Line::lanes - 1) / Line::lanes,
             .halo = static_cast<std::size_t>(rule.radius())},
      lines_(2 * bands_.lines()) {
  const int rows = static_cast<int>(bands_.rows);
  const int halo = rule.radius();
  const auto wrap = [height = size_.height](int y) {
    return y >= 0 && y < height ? y : (y + 2 * height) % height;
  };
  HaloCopy* copy = halo_copies_.data();
  for (std::uint16_t lane = 0; lane < Line::lanes; ++lane) {
    for (int i = 0; i < 2 * halo; ++i) {
      const int line = i < halo ? i : rows + i;
      *copy++ = {slot_of(wrap(lane * rows + line - halo)), {static_cast<std::uint16_t>(line), lane}};
    }
  }

  const kernels::Bands bands = bands_;  // A copy that no store to a cell can change, for the optimiser.
  for (std::size_t column = 0; column < bands.columns; ++column) {
    const std::uint64_t* const words = &board.words()[column];
    Line* const band = &lines_[column * bands.column_lines() + bands.halo];
    for (int lane = 0; lane < static_cast<int>(Line::lanes); ++lane) {
      for (int i = 0; i < rows; ++i) band[i].words[lane] = words[wrap(lane * rows + i) * bands.columns];
    }
  }
  fill_halos();
}

void Evolution::advance(std::uint64_t generations) {
  for (; generations > 0; --generations) {
    const Line* const past = &lines_[present()];
    ++generation_;
    kernels::step_bands(bands_, rule_, past, &lines_[present()]);
    fill_halos();
  }
}

Board Evolution::board() const {
  Board board(size_);
  const kernels::Bands bands = bands_;
  const auto height = static_cast<std::size_t>(size_.height);
  for (std::size_t column = 0; column < bands.columns; ++column) {
    std::uint64_t* const words = &board.words()[column];
    const Line* const band = &lines_[present() + column * bands.column_lines() + bands.halo];
    for (std::size_t lane = 0, y = 0; y < height; ++lane) {
      for (std::size_t i = 0; i < bands.rows && y < height; ++i)
        words[y++ * bands.columns] = band[i].words[lane];
    }
  }
  return board;
}

std::uint64_t Evolution::population() const {
  std::uint64_t count = kernels::count_bands(bands_, &lines_[present()]);
  for (int copied = size_.height; copied < static_cast<int>(bands_.rows * Line::lanes); ++copied) {
    const Slot slot = slot_of(copied);
    for (std::size_t line = slot.line; line < bands_.lines(); line += bands_.column_lines()) {
      count -= std::popcount(lines_[present() + line].words[slot.lane]);
    }
  }
  return count;
}

bool Evolution::has_same_cells(const Evolution& other) const {
  invariant(size_ == other.size_ && bands_.halo == other.bands_.halo, "the boards have one layout");
  return std::memcmp(&lines_[present()], &other.lines_[other.present()], bands_.lines() * sizeof(Line)) == 0;
}

Evolution::Slot Evolution::slot_of(int y) const {
  const int rows = static_cast<int>(bands_.rows);
  return {static_cast<std::uint16_t>(y % rows + bands_.halo), static_cast<std::uint16_t>(y / rows)};
}

void Evolution::fill_halos() {
  const auto copies = std::span(halo_copies_).first(2 * bands_.halo * Line::lanes);
  for (std::size_t i = 0; i < bands_.columns; ++i) {
    Line* const column = &lines_[present() + i * bands_.column_lines()];
    for (const auto [from, to] : copies) column[to.line].words[to.lane] = column[from.line].words[from.lane];
  }
}

Board step(const Board& board, const Rule& rule) {
  Evolution evolution(board, rule);
  evolution.advance();
  return evolution.board();
}

}  // namespace contract::life
