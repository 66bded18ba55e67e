#include "client/lab/stack.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "client/lab/stack.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "contract/life/logic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace client::lab::HWY_NAMESPACE {
namespace {

using namespace life::kernels::HWY_NAMESPACE;

constexpr std::size_t stack_lanes = Stack::value_type::lanes;
constexpr std::ptrdiff_t stack_rows = std::tuple_size_v<Stack>;
using D32 = hn::CappedTag<std::uint32_t, stack_lanes>;
using V32 = hn::Vec<D32>;

/// Whole boards, which wrap around by rotation. Notes how each differs from two others as it is written.
struct StackStrip {
  const Stack& from;
  Stack& to;
  const Stack& sought;
  std::size_t lane;
  V32 unlike_overwritten;
  V32 unlike_sought;

  [[nodiscard]] HWY_INLINE V32 load(const Stack& stack, std::ptrdiff_t y) const {
    return hn::Load(D32(), &stack[y & (stack_rows - 1)].words[lane]);
  }

  [[nodiscard]] HWY_INLINE Sums<V32> read(std::ptrdiff_t y) const {
    const V32 row = load(from, y);
    return sum_across(hn::RotateRight<2>(row), hn::RotateRight<1>(row), row, hn::RotateRight<31>(row),
                      hn::RotateRight<30>(row));
  }

  HWY_INLINE void write(std::ptrdiff_t y, V32 cells) {
    unlike_overwritten = hn::Or(unlike_overwritten, hn::Xor(cells, load(to, y)));
    unlike_sought = hn::Or(unlike_sought, hn::Xor(cells, load(sought, y)));
    hn::Store(cells, D32(), &to[y].words[lane]);
  }
};

HWY_INLINE LaneSet zero_lanes(V32 vector) {
  std::uint8_t bits[8] = {};
  hn::StoreMaskBits(D32(), hn::Eq(vector, hn::Zero(D32())), bits);
  return bits[0] | (LaneSet{bits[1]} << 8);
}

struct StepStack {
  const Stack& from;
  Stack& to;
  const Stack& sought;

  template <typename Circuit>
  HWY_NOINLINE Repeats operator()(const Circuit& circuit) const {
    Repeats repeats;
    for (std::size_t lane = 0; lane < stack_lanes; lane += hn::Lanes(D32())) {
      StackStrip strip{from, to, sought, lane, hn::Zero(D32()), hn::Zero(D32())};
      sweep(circuit, strip, stack_rows);
      repeats.overwritten |= zero_lanes(strip.unlike_overwritten) << lane;
      repeats.sought |= zero_lanes(strip.unlike_sought) << lane;
    }
    return repeats;
  }
};

Repeats step_stack(const life::Rule& rule, const Stack& from, Stack& to, const Stack& sought) {
  return with_circuit<D32>(rule, StepStack{from, to, sought});
}

}  // namespace
}  // namespace client::lab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace client::lab {

HWY_EXPORT(step_stack);

Repeats step_stack(const life::Rule& rule, const Stack& from, Stack& to, const Stack& sought) {
  return HWY_DYNAMIC_DISPATCH(step_stack)(rule, from, to, sought);
}

}  // namespace client::lab
#endif
