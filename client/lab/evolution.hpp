#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "client/lab/kernels.hpp"
#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// A board on its way through the generations, kept in the `Tiles` that the engine steps fastest. The
/// instruction set must not change while it lives.
class Evolution {
 public:
  Evolution(const life::Board& board, const life::Rule& rule);

  void advance(std::uint64_t generations = 1);
  /// Becomes the generation after another's. Requires both to be copies of one.
  void follow(const Evolution& before);

  /// One generation in shares, for threads that each step one and then meet to end it.
  void step_part(std::size_t part, std::size_t parts);
  void end_generation();

  /// Counted from the board that it was made with.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }
  [[nodiscard]] life::Board board() const;
  [[nodiscard]] std::uint64_t population() const;
  /// Requires the same size and neighbourhood.
  [[nodiscard]] bool has_same_cells(const Evolution& other) const;

 private:
  /// Aligns the words for the widest vector.
  struct alignas(64) Line {
    std::array<std::uint64_t, 8> words;
  };
  /// Between two words of a row.
  struct Copy {
    std::ptrdiff_t from;
    std::ptrdiff_t to;
  };

  /// Where a column of the board is within a row of the tiles. It may be one of those past the right edge.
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
  /// They take turns as the present one.
  std::array<std::vector<Line>, 2> boards_;
  std::vector<Copy> halo_copies_;
};

}  // namespace client::lab
