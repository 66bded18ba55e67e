// Otherwise GCC defers the ORs of a whole stride to its end, and runs out of registers.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-reassoc")
#endif

#include "client/lab/stack.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "client/lab/stack.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "contract/life/logic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace client::lab::HWY_NAMESPACE {
namespace {

using namespace life::kernels::HWY_NAMESPACE;

using D16 = hn::CappedTag<LaneSet, Stack::side>;
using V16 = hn::Vec<D16>;
constexpr std::size_t vector_cells = hn::MaxLanes(D16());

HWY_INLINE V16 load(const Stack& stack, std::ptrdiff_t y, std::size_t column) {
  return hn::LoadU(D16(), stack.rows[y & (Stack::side - 1)].cells.data() + column);
}

HWY_INLINE void store(V16 cells, Stack& stack, std::ptrdiff_t y, std::size_t column) {
  for (const std::size_t copy : {column, column + Stack::side})
    hn::Store(cells, D16(), stack.rows[y].cells.data() + copy);
}

/// A board rarely equals the sought one, so compare every eighth row first.
constexpr std::ptrdiff_t sampled_rows = 8;

/// One vector's width of columns, in all boards. While writing, it accumulates the differences from the
/// overwritten boards and from the sought ones.
struct StackStrip {
  const Stack& from;
  Stack& to;
  const Stack& sought;
  std::size_t column;
  V16 differs_from_overwritten;
  V16 differs_from_sought;

  template <int radius>
  [[nodiscard]] HWY_INLINE Sums<V16> read(std::ptrdiff_t y) const {
    const std::size_t again = column + Stack::side;
    return sum_across(load(from, y, column + 2), load(from, y, column + 1), load(from, y, column),
                      load(from, y, again - 1), load(from, y, again - 2));
  }

  HWY_INLINE void write(std::ptrdiff_t y, V16 cells) {
    differs_from_overwritten = hn::Or(differs_from_overwritten, hn::Xor(cells, load(to, y, column)));
    if (y % sampled_rows == 0)
      differs_from_sought = hn::Or(differs_from_sought, hn::Xor(cells, load(sought, y, column)));
    store(cells, to, y, column);
  }
};

HWY_INLINE LaneSet zero_lanes(V16 vector) {
  alignas(64) std::array<LaneSet, vector_cells> cells;
  hn::Store(vector, D16(), cells.data());
  LaneSet any = 0;
  for (const LaneSet cell : cells) any |= cell;
  return ~any;
}

struct StepStack {
  const Stack& from;
  Stack& to;
  const Stack& sought;

  template <typename Circuit>
  HWY_NOINLINE Repeats operator()(const Circuit& circuit) const {
    StackStrip strip{from, to, sought, 0, hn::Zero(D16()), hn::Zero(D16())};
    for (; strip.column < Stack::side; strip.column += vector_cells) sweep<D16>(circuit, strip, Stack::side);
    return {zero_lanes(strip.differs_from_overwritten), zero_lanes(strip.differs_from_sought)};
  }
};

template <typename Visitor>
HWY_INLINE void for_each_vector(const Visitor& visit) {
  for (std::ptrdiff_t y = 0; y < Stack::side; ++y) {
#pragma GCC unroll 4
    for (std::size_t column = 0; column < Stack::side; column += vector_cells) visit(y, column);
  }
}

// Highway keeps a mask as bits in bytes, the lowest first, like a row integer on a little-endian machine.
static_assert(std::endian::native == std::endian::little);

void put_lane(Stack& stack, LaneSet lane, const life::Board& board) {
  const V16 own = hn::Set(D16(), lane);
  const std::uint64_t* const rows = board.words().data();
  for_each_vector([&](std::ptrdiff_t y, std::size_t column) HWY_ATTR {
    const auto bits = std::bit_cast<std::array<std::uint8_t, 8>>(rows[y] >> column);
    const V16 alive = hn::IfThenElseZero(hn::LoadMaskBits(D16(), bits.data()), own);
    store(hn::Or(hn::AndNot(own, load(stack, y, column)), alive), stack, y, column);
  });
}

void take_lane(const Stack& stack, LaneSet lane, life::Board& board) {
  std::ranges::fill(board.words(), 0);
  for_each_vector([&](std::ptrdiff_t y, std::size_t column) HWY_ATTR {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(D16(), hn::TestBit(load(stack, y, column), hn::Set(D16(), lane)), bits.data());
    for (std::size_t i = 0; 8 * i < vector_cells; ++i)
      board.words()[y] |= std::uint64_t{bits[i]} << (column + 8 * i);
  });
}

void copy_lanes(const Stack& from, Stack& to, LaneSet lanes) {
  for_each_vector([&](std::ptrdiff_t y, std::size_t column) HWY_ATTR {
    store(choose(hn::Set(D16(), lanes), load(from, y, column), load(to, y, column)), to, y, column);
  });
}

LaneSet equal_lanes(const Stack& one, const Stack& other) {
  V16 differs = hn::Zero(D16());
  for_each_vector([&](std::ptrdiff_t y, std::size_t column) HWY_ATTR {
    differs = hn::Or(differs, hn::Xor(load(one, y, column), load(other, y, column)));
  });
  return zero_lanes(differs);
}

Repeats step_stack(const life::Rule& rule, const Stack& from, Stack& to, const Stack& sought) {
  Repeats repeats = with_circuit<D16>(rule, StepStack{from, to, sought});
  if (repeats.sought != 0) repeats.sought = equal_lanes(to, sought);
  return repeats;
}

}  // namespace
}  // namespace client::lab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace client::lab {

HWY_EXPORT(put_lane);
HWY_EXPORT(take_lane);
HWY_EXPORT(copy_lanes);
HWY_EXPORT(equal_lanes);
HWY_EXPORT(step_stack);

void Stack::put(std::size_t lane, const life::Board& board) {
  HWY_DYNAMIC_DISPATCH(put_lane)(*this, 1 << lane, board);
}

void Stack::take(std::size_t lane, life::Board& board) const {
  HWY_DYNAMIC_DISPATCH(take_lane)(*this, 1 << lane, board);
}

void Stack::copy(std::size_t lane, const Stack& from) {
  HWY_DYNAMIC_DISPATCH(copy_lanes)(from, *this, 1 << lane);
}

LaneSet Stack::matches(const Stack& other) const { return HWY_DYNAMIC_DISPATCH(equal_lanes)(*this, other); }

Repeats step_stack(const life::Rule& rule, const Stack& from, Stack& to, const Stack& sought) {
  return HWY_DYNAMIC_DISPATCH(step_stack)(rule, from, to, sought);
}

}  // namespace client::lab
#endif
