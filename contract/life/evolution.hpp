#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "contract/life/board.hpp"
#include "contract/life/kernels.hpp"
#include "contract/life/rule.hpp"

namespace contract::life {

/// A board on its way through the generations, kept in the layout that the engine steps fastest.
///
/// The rows are dealt into eight bands of equal height, one for each vector lane. Rows that are needed to
/// fill the last bands, and the halo above and below each band, are copies taken round the torus.
class Evolution {
 public:
  Evolution(const Board& board, const Rule& rule);

  void advance(std::uint64_t generations = 1);

  /// Counted from the board that it was made with.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }
  [[nodiscard]] Board board() const;
  [[nodiscard]] std::uint64_t population() const;
  /// Requires the same size and neighbourhood.
  [[nodiscard]] bool has_same_cells(const Evolution& other) const;

 private:
  using Line = kernels::BandLine;

  /// Where a row is within a column.
  struct Slot {
    std::uint16_t line;
    std::uint16_t lane;
  };
  struct HaloCopy {
    Slot from;
    Slot to;
  };

  [[nodiscard]] Slot slot_of(int y) const;
  [[nodiscard]] std::size_t present() const { return generation_ % 2 * bands_.lines(); }
  void fill_halos();

  Size size_;
  Rule rule_;
  kernels::Bands bands_;
  std::uint64_t generation_ = 0;
  /// Two boards, which take turns as the present one.
  std::vector<Line> lines_;
  /// For a radius of 2; a radius of 1 uses half.
  std::array<HaloCopy, 4 * Line::lanes> halo_copies_{};
};

/// The next generation.
[[nodiscard]] Board step(const Board& board, const Rule& rule);

}  // namespace contract::life
