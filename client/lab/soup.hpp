#pragma once

// Random boards that depend only on the seed and the index, and so are the same on every machine.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "contract/life/board.hpp"

namespace client::lab {

/// SplitMix64. The standard library's distributions differ between implementations.
class Random {
 public:
  /// A density is rounded to this many binary places.
  static constexpr int places = 16;

  /// Each `stream` of a seed is a sequence of its own.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = next() ^ stream;
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// Returns a word in which each bit is set with probability `fraction / 2^places`.
  std::uint64_t bits(std::uint32_t fraction) {
    if (fraction >> places != 0) return ~std::uint64_t{0};
    // AND with a random word halves the probability p, and OR makes it (1 + p) / 2. Each adds a binary place.
    std::uint64_t word = 0;
    for (int place = std::countr_zero(fraction); place < places; ++place) {
      word = ((fraction >> place) & 1) != 0 ? word | next() : word & next();
    }
    return word;
  }

  /// Returns a number from 0 to `count - 1`.
  int below(int count) { return static_cast<int>((next() >> 32) * static_cast<std::uint64_t>(count) >> 32); }

 private:
  std::uint64_t state_;
};

struct Soups {
  life::Size size{32, 32};
  /// If set, only this centred area is random. It must fit in the board.
  std::optional<life::Size> patch;
  double density = 0.5;
  std::uint64_t seed = 1;
  /// If set, a soup is a few small groups of cells at random places in the patch.
  std::optional<std::uint64_t> max_cells;

  [[nodiscard]] life::Board make(std::uint64_t index) const {
    Random random(seed, index);
    life::Board cells(patch.value_or(size));
    max_cells ? scatter_groups(cells, random) : fill(cells, random);
    if (cells.size() == size) return cells;

    life::Board board(size);
    const life::Cell corner{size.width / 2 - cells.width() / 2, size.height / 2 - cells.height() / 2};
    life::for_each_live_cell(cells,
                             [&](life::Cell cell) { board.set({corner.x + cell.x, corner.y + cell.y}); });
    return board;
  }

 private:
  void fill(life::Board& cells, Random& random) const {
    const auto fraction = static_cast<std::uint32_t>(std::lround(density * (1 << Random::places)));
    const std::uint64_t last_word_mask = ~std::uint64_t{0} >> (63 - (cells.width() - 1) % 64);
    for (int y = 0; y < cells.height(); ++y) {
      for (std::uint64_t& word : cells.row(y)) word = random.bits(fraction);
      cells.row(y).back() &= last_word_mask;
    }
  }

  /// Cells that are far apart die at once, and one small clump has few futures. Groups that grow and then
  /// collide have many.
  void scatter_groups(life::Board& cells, Random& random) const {
    constexpr int group_cells = 6;
    const double area = cells.width() * cells.height();
    const auto total =
        static_cast<int>(std::min(static_cast<double>(*max_cells), std::round(density * area)));
    if (total == 0) return;
    // A group's box is a square, unless the patch is too narrow for that.
    const auto side = static_cast<int>(std::ceil(std::sqrt(group_cells / density)));
    const int width = std::min(cells.width(), side * side / std::min(side, cells.height()));
    const int height = std::min(cells.height(), side * side / width);

    const int groups = std::max(1, (total + group_cells / 2) / group_cells);
    for (int group = 0; group < groups; ++group) {
      const life::Cell corner{random.below(cells.width() - width + 1),
                              random.below(cells.height() - height + 1)};
      // Selection sampling, so that a group's cells all differ.
      int missing = (total + group) / groups;
      for (int left = width * height; left > 0 && missing > 0; --left) {
        if (random.below(left) >= missing) continue;
        cells.set({corner.x + (left - 1) % width, corner.y + (left - 1) / width});
        --missing;
      }
    }
  }
};

}  // namespace client::lab
