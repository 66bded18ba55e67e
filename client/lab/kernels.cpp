#include "client/lab/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "client/lab/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "contract/life/logic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace client::lab::kernels::HWY_NAMESPACE {
namespace {

using namespace life::kernels::HWY_NAMESPACE;

using D64 = hn::CappedTag<std::uint64_t, 8>;
using V64 = hn::Vec<D64>;
constexpr std::ptrdiff_t vector_words = hn::MaxLanes(D64());

/// One row of the tiles. Sweeping it from left to right transposes the neighbourhood, which is harmless
/// because every neighbourhood is symmetric about the diagonal.
struct TileStrip {
  const std::uint64_t* from;
  std::uint64_t* to;
  std::ptrdiff_t stride;

  template <int radius>
  [[nodiscard]] HWY_INLINE Sums<V64> read(std::ptrdiff_t column) const {
    const std::uint64_t* const cells = from + column * vector_words;
    const D64 d;
    return sum_across(hn::Load(d, cells - radius * stride), hn::Load(d, cells - stride), hn::Load(d, cells),
                      hn::Load(d, cells + stride), hn::Load(d, cells + radius * stride));
  }

  HWY_INLINE void write(std::ptrdiff_t column, V64 cells) const {
    hn::Store(cells, D64(), to + column * vector_words);
  }
};

struct StepTiles {
  Tiles tiles;
  const std::uint64_t* from;
  std::uint64_t* to;
  int first;
  int end;

  template <typename Circuit>
  HWY_NOINLINE void operator()(const Circuit& circuit) const {
    for (int row = first; row < end; ++row) {
      const TileStrip strip{from + tiles.at(row, 0), to + tiles.at(row, 0), tiles.stride()};
      sweep<D64>(circuit, strip, tiles.columns);
    }
  }
};

int lanes() { return vector_words; }

void step_tiles(const Tiles& tiles, const life::Rule& rule, const std::uint64_t* from, std::uint64_t* to,
                int first, int end) {
  with_circuit<D64>(rule, StepTiles{tiles, from, to, first, end});
}

/// A halo row is a row of the tile above or below, so it is copied with a shift of one bit. The outermost
/// tile wraps around, and takes the board's row `y`.
template <bool above>
HWY_INLINE void wrap_row(const Tiles& tiles, std::uint64_t* words, int row, int y) {
  const std::uint64_t* const inner =
      words + tiles.at(above ? row + tiles.rows : row - tiles.rows, -tiles.halo);
  const std::uint64_t* const outer = words + tiles.at(y % tiles.rows, -tiles.halo);
  const int outer_bit = y / tiles.rows;
  std::uint64_t* const halo = words + tiles.at(row, -tiles.halo);
  const D64 d;
  for (std::ptrdiff_t i = 0, end = tiles.stride(); i < end; i += vector_words) {
    const V64 inside = hn::Load(d, inner + i);
    const V64 edge = hn::ShiftRightSame(hn::Load(d, outer + i), outer_bit);
    hn::Store(above ? hn::OrAnd(hn::Add(inside, inside), edge, hn::Set(d, 1))
                    : hn::Or(hn::ShiftRight<1>(inside), hn::ShiftLeft<63>(edge)),
              d, halo + i);
  }
}

void wrap_rows(const Tiles& tiles, std::uint64_t* words) {
  for (int out = 1; out <= tiles.halo; ++out) {
    wrap_row<true>(tiles, words, -out, (2 * tiles.height - out) % tiles.height);
    wrap_row<false>(tiles, words, tiles.rows - 1 + out, (64 * tiles.rows - 1 + out) % tiles.height);
  }
}

std::uint64_t count_tiles(const Tiles& tiles, const std::uint64_t* words) {
  const D64 d;
  V64 counts = hn::Zero(d);
  for (int row = 0; row < tiles.rows; ++row) {
    const V64 counted = hn::Set(d, tiles.within_board(row));
    for (std::ptrdiff_t i = tiles.at(row, 0); i < tiles.at(row, tiles.columns); i += vector_words)
      counts = hn::Add(counts, hn::PopulationCount(hn::And(counted, hn::Load(d, words + i))));
  }
  return hn::GetLane(hn::SumOfLanes(d, counts));
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace
}  // namespace client::lab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace client::lab::kernels {

HWY_EXPORT(lanes);
HWY_EXPORT(step_tiles);
HWY_EXPORT(wrap_rows);
HWY_EXPORT(count_tiles);
HWY_EXPORT(target);

int lanes() { return HWY_DYNAMIC_DISPATCH(lanes)(); }

void step_tiles(const Tiles& tiles, const life::Rule& rule, const std::uint64_t* from, std::uint64_t* to,
                int first, int end) {
  HWY_DYNAMIC_DISPATCH(step_tiles)(tiles, rule, from, to, first, end);
}

void wrap_rows(const Tiles& tiles, std::uint64_t* words) { HWY_DYNAMIC_DISPATCH(wrap_rows)(tiles, words); }

std::uint64_t count_tiles(const Tiles& tiles, const std::uint64_t* words) {
  return HWY_DYNAMIC_DISPATCH(count_tiles)(tiles, words);
}

std::int64_t chosen_target() { return HWY_DYNAMIC_DISPATCH(target)(); }

std::int64_t compiled_targets() { return HWY_TARGETS; }

}  // namespace client::lab::kernels
#endif
