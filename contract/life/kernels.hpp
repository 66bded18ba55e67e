#pragma once

// The engine's inner loops, for the instruction set in use.
//
// Every kernel walks down rows with a different strip of cells in each vector lane, so lanes never talk to
// each other. The memory layout is the same for every instruction set; narrower ones take several passes.

#include <array>
#include <cstddef>
#include <cstdint>

#include "contract/life/rule.hpp"

namespace contract::life::kernels {

/// One row of every lane: a cache line, and the widest vector.
template <typename Word>
struct alignas(64) Line {
  static constexpr std::size_t lanes = 64 / sizeof(Word);
  std::array<Word, lanes> words;
  bool operator==(const Line&) const = default;
};

/// One board, cut into columns a word wide and into a horizontal band for each lane.
/// A column's lines are consecutive: a halo, the band's rows, and a halo again.
struct Bands {
  std::size_t columns = 0;
  int last_column_bits = 0;
  std::size_t rows = 0;
  std::size_t halo = 0;

  [[nodiscard]] std::size_t column_lines() const { return halo + rows + halo; }
  [[nodiscard]] std::size_t lines() const { return columns * column_lines(); }
};
using BandLine = Line<std::uint64_t>;

/// Reads the halos of `from`, and leaves those of `to` alone.
void step_bands(const Bands& bands, const Rule& rule, const BandLine* from, BandLine* to);

/// Leaves out the halos.
[[nodiscard]] std::uint64_t count_bands(const Bands& bands, const BandLine* lines);

/// The Highway target that the calls above reach.
[[nodiscard]] std::int64_t chosen_target();
/// The targets that are compiled in.
[[nodiscard]] std::int64_t compiled_targets();

}  // namespace contract::life::kernels
