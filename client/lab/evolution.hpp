#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "client/lab/job_options.hpp"
#include "client/lab/kernels.hpp"
#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// An evolving board, stored in the `Tiles` layout that the kernels step fastest. The instruction set must
/// not change during its lifetime.
class Evolution {
 public:
  Evolution(const life::Board& board, const life::Rule& rule);

  void advance(std::uint64_t generations = 1) {
    for (; generations > 0; --generations) follow(*this);
  }

  /// Sets this to the generation after `before`. Requires both to be copies of the same `Evolution`.
  void follow(const Evolution& before) {
    generation_ = before.generation_;
    kernels::step_tiles(tiles_, rule_, before.present(), words(generation_ + 1), 0, tiles_.rows);
    end_generation();
  }

  /// For stepping in parallel: each thread steps one part, and then one thread calls `end_generation`.
  void step_part(std::size_t part, std::size_t parts) {
    const auto first_row_of = [&](std::size_t i) { return static_cast<int>(tiles_.rows * i / parts); };
    kernels::step_tiles(tiles_, rule_, present(), words(generation_ + 1), first_row_of(part),
                        first_row_of(part + 1));
  }

  void end_generation() {
    ++generation_;
    fill_halo();
  }

  /// The board given to the constructor is generation 0.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }
  [[nodiscard]] life::Board board() const;
  [[nodiscard]] std::uint64_t population() const;

  // These require the same size and neighbourhood.

  [[nodiscard]] bool has_same_cells(const Evolution& other) const;
  /// Inverts each cell that is alive in `other`.
  void toggle(const Evolution& other) {
    std::uint64_t* const cells = words(generation_);
    std::transform(cells, cells + tiles_.size(), other.present(), cells, std::bit_xor());
  }

 private:
  /// Aligns the words for the widest vector.
  struct alignas(64) Line {
    std::array<std::uint64_t, 8> words;
  };
  /// A copy of one word within a row of tiles, by offsets.
  struct Copy {
    std::ptrdiff_t from;
    std::ptrdiff_t to;
  };

  /// The offset of column `x` within a row of tiles. `x` may be in the padding past the right edge.
  [[nodiscard]] std::ptrdiff_t offset_of(int x) const {
    return x % tiles_.columns * tiles_.lanes + x / tiles_.columns;
  }
  [[nodiscard]] const std::uint64_t* present() const { return boards_[generation_ % 2].front().words.data(); }
  [[nodiscard]] std::uint64_t* words(std::uint64_t generation) {
    return boards_[generation % 2].front().words.data();
  }
  void fill_halo();

  life::Size size_;
  life::Rule rule_;
  kernels::Tiles tiles_;
  std::uint64_t generation_ = 0;
  /// The current and the next generation, alternately.
  std::array<std::vector<Line>, 2> boards_;
  std::vector<Copy> halo_copies_;
};

/// Returns the board after that many generations. It uses several threads for a large board, and skips whole
/// cycles once the board repeats.
[[nodiscard]] life::Board evolve(life::Board board, const life::Rule& rule, std::uint64_t generations,
                                 const JobOptions& job = {});

}  // namespace client::lab
