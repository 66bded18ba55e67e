#include "contract/life/kernels.hpp"

// SSSE3 would be one more copy for hardly any machine, and a struct cannot hold a vector of unknown size.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// The scalar target too, even where the compiler may assume a better one.
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "contract/life/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "contract/life/logic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace contract::life::kernels::HWY_NAMESPACE {
namespace {

/// Steps rows 0 to `rows - 1` of a strip, which reads and writes them.
template <typename Circuit, typename Strip>
HWY_INLINE void sweep(const Circuit& circuit, Strip& strip, std::ptrdiff_t rows) {
  constexpr int radius = Circuit::radius;
  constexpr int last = 2 * radius;
  Sums<typename Circuit::V> window[last + 1];
#pragma GCC unroll 4
  for (int i = 0; i < last; ++i) window[i] = strip.read(i - radius);
  for (std::ptrdiff_t y = 0; y < rows; ++y) {
    window[last] = strip.read(y + radius);
    strip.write(y, circuit.next(window));
#pragma GCC unroll 4
    for (int i = 0; i < last; ++i) window[i] = window[i + 1];
  }
}

/// Calls `job` with the circuit for this rule.
template <typename D, typename Job>
HWY_INLINE auto with_circuit(const Rule& rule, const Job& job) {
  if (rule == Rule{}) return job(ConwaysRule<D>());
  switch (rule.neighbourhood) {
    case Neighbourhood::von_neumann:
      return job(AnyRule<D, Neighbourhood::von_neumann>(rule));
    case Neighbourhood::hexagonal:
      return job(AnyRule<D, Neighbourhood::hexagonal>(rule));
    case Neighbourhood::moore:
      return job(AnyRule<D, Neighbourhood::moore>(rule));
    case Neighbourhood::diamond:
      return job(AnyRule<D, Neighbourhood::diamond>(rule));
    case Neighbourhood::square:
      break;
  }
  return job(AnyRule<D, Neighbourhood::square>(rule));
}

using D64 = hn::CappedTag<std::uint64_t, BandLine::lanes>;
using V64 = hn::Vec<D64>;

/// One column of a board's bands. West is toward a row's high bits, and so toward the next column.
class BandStrip {
 public:
  HWY_INLINE BandStrip(const Bands& bands, const BandLine* from, BandLine* to, std::size_t column,
                       std::size_t lane)
      : to_(to + column * bands.column_lines() + bands.halo), lane_(lane) {
    const auto before = [&](std::size_t i) { return (i == 0 ? bands.columns : i) - 1; };
    const auto after = [&](std::size_t i) { return i + 1 == bands.columns ? 0 : i + 1; };
    const auto locate = [&](std::size_t i) {
      const int top_bit = (after(i) == 0 ? bands.last_column_bits : 64) - 1;
      return Column{from + i * bands.column_lines() + bands.halo, top_bit,
                    ~std::uint64_t{0} >> (63 - top_bit)};
    };
    far_east_ = locate(before(before(column)));
    east_ = locate(before(column));
    own_ = locate(column);
    west_ = locate(after(column));
    far_west_ = locate(after(after(column)));
  }

  /// Two cells away is one cell away twice, which holds even where a column is one bit wide.
  [[nodiscard]] HWY_INLINE Sums<V64> read(std::ptrdiff_t y) const {
    const V64 centre = load(own_, y);
    const V64 west = from_west(own_, centre, load(west_, y));
    const V64 east = from_east(east_, load(east_, y), centre);
    const V64 west_of_west = from_west(west_, load(west_, y), load(far_west_, y));
    const V64 east_of_east = from_east(far_east_, load(far_east_, y), load(east_, y));
    return sum_across(from_west(own_, clip(own_, west), west_of_west), west, centre, east,
                      from_east(east_, clip(east_, east_of_east), east));
  }

  HWY_INLINE void write(std::ptrdiff_t y, V64 cells) const {
    hn::Store(clip(own_, cells), D64(), &to_[y].words[lane_]);
  }

 private:
  struct Column {
    const BandLine* rows = nullptr;
    int top_bit = 0;
    std::uint64_t mask = 0;
  };

  [[nodiscard]] HWY_INLINE V64 load(const Column& column, std::ptrdiff_t y) const {
    return hn::Load(D64(), &column.rows[y].words[lane_]);
  }
  static HWY_INLINE V64 clip(const Column& column, V64 cells) {
    return hn::And(cells, hn::Set(D64(), column.mask));
  }

  /// Each cell's neighbour, across the seam between a `low` column and the next one up. Bits above the
  /// top of a column are junk in the result, and must be zero in `low`.
  static HWY_INLINE V64 from_west(const Column& low_column, V64 low, V64 high) {
    return hn::Or(hn::ShiftRight<1>(low), hn::ShiftLeftSame(high, low_column.top_bit));
  }
  static HWY_INLINE V64 from_east(const Column& low_column, V64 low, V64 high) {
    return hn::Or(hn::Add(high, high), hn::ShiftRightSame(low, low_column.top_bit));
  }

  Column far_east_, east_, own_, west_, far_west_;
  BandLine* to_;
  std::size_t lane_;
};

struct StepBands {
  const Bands& bands;
  const BandLine* from;
  BandLine* to;

  template <typename Circuit>
  HWY_NOINLINE void operator()(const Circuit& circuit) const {
    for (std::size_t column = 0; column < bands.columns; ++column) {
      for (std::size_t lane = 0; lane < BandLine::lanes; lane += hn::Lanes(D64())) {
        const BandStrip strip(bands, from, to, column, lane);
        sweep(circuit, strip, static_cast<std::ptrdiff_t>(bands.rows));
      }
    }
  }
};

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

void step_bands(const Bands& bands, const Rule& rule, const BandLine* from, BandLine* to) {
  with_circuit<D64>(rule, StepBands{bands, from, to});
}

Repeats step_stack(const Rule& rule, const Stack& from, Stack& to, const Stack& sought) {
  return with_circuit<D32>(rule, StepStack{from, to, sought});
}

std::uint64_t count_bands(const Bands& bands, const BandLine* lines) {
  V64 counts = hn::Zero(D64());
  for (std::size_t column = 0; column < bands.columns; ++column) {
    const BandLine* const rows = lines + column * bands.column_lines() + bands.halo;
    for (std::size_t y = 0; y < bands.rows; ++y) {
      for (std::size_t lane = 0; lane < BandLine::lanes; lane += hn::Lanes(D64())) {
        counts = hn::Add(counts, hn::PopulationCount(hn::Load(D64(), &rows[y].words[lane])));
      }
    }
  }
  return hn::GetLane(hn::SumOfLanes(D64(), counts));
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace
}  // namespace contract::life::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace contract::life::kernels {

HWY_EXPORT(step_bands);
HWY_EXPORT(count_bands);
HWY_EXPORT(step_stack);
HWY_EXPORT(target);

void step_bands(const Bands& bands, const Rule& rule, const BandLine* from, BandLine* to) {
  HWY_DYNAMIC_DISPATCH(step_bands)(bands, rule, from, to);
}

std::uint64_t count_bands(const Bands& bands, const BandLine* lines) {
  return HWY_DYNAMIC_DISPATCH(count_bands)(bands, lines);
}

Repeats step_stack(const Rule& rule, const Stack& from, Stack& to, const Stack& sought) {
  return HWY_DYNAMIC_DISPATCH(step_stack)(rule, from, to, sought);
}

std::int64_t chosen_target() { return HWY_DYNAMIC_DISPATCH(target)(); }

std::int64_t compiled_targets() { return HWY_TARGETS; }

}  // namespace contract::life::kernels
#endif
