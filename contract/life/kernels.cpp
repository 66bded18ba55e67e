#include "contract/life/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "contract/life/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "contract/life/logic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace contract::life::kernels::HWY_NAMESPACE {
namespace {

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

void step_bands(const Bands& bands, const Rule& rule, const BandLine* from, BandLine* to) {
  with_circuit<D64>(rule, StepBands{bands, from, to});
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
HWY_EXPORT(target);

void step_bands(const Bands& bands, const Rule& rule, const BandLine* from, BandLine* to) {
  HWY_DYNAMIC_DISPATCH(step_bands)(bands, rule, from, to);
}

std::uint64_t count_bands(const Bands& bands, const BandLine* lines) {
  return HWY_DYNAMIC_DISPATCH(count_bands)(bands, lines);
}

std::int64_t chosen_target() { return HWY_DYNAMIC_DISPATCH(target)(); }

std::int64_t compiled_targets() { return HWY_TARGETS; }

}  // namespace contract::life::kernels
#endif
