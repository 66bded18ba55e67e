// Computes a rule as a logic circuit. Each bit of a vector is one cell, and a count is stored as one vector
// for each of its binary digits. Highway includes this file once for each instruction set, so the include
// guard toggles.

#if defined(LIFELEDGER_LIFE_LOGIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LIFELEDGER_LIFE_LOGIC_INL
#undef LIFELEDGER_LIFE_LOGIC_INL
#else
#define LIFELEDGER_LIFE_LOGIC_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <type_traits>

#include "contract/life/rule.hpp"

HWY_BEFORE_NAMESPACE();
namespace contract::life::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Bitwise `condition ? yes : no`. Highway's `IfVecThenElse` is bitwise only on AVX-512.
template <typename V>
HWY_INLINE V choose(V condition, V yes, V no) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return hn::IfVecThenElse(condition, yes, no);
#else
  return hn::Xor(no, hn::And(condition, hn::Xor(yes, no)));
#endif
}

/// For each cell, a number from 0 to `most`.
template <typename V, unsigned most>
struct Count {
  static constexpr int width = std::bit_width(most);
  V bits[width];
};

template <typename V>
HWY_INLINE Count<V, 2> count(V a, V b) {
  return {{hn::Xor(a, b), hn::And(a, b)}};
}

template <typename V>
HWY_INLINE Count<V, 3> count(V a, V b, V c) {
  const V differ = hn::Xor(a, b);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return {{hn::Xor(differ, c), choose(differ, c, a)}};
#else
  return {{hn::Xor(differ, c), hn::OrAnd(hn::And(a, b), differ, c)}};
#endif
}

/// A ripple-carry adder, with half adders wherever a column has only two inputs.
template <typename V, unsigned m, unsigned n>
HWY_INLINE Count<V, m + n> operator+(const Count<V, m>& a, const Count<V, n>& b) {
  static_assert(m >= n, "the wider number goes first");
  Count<V, m + n> sum;
  V carry = b.bits[0];
#pragma GCC unroll 8
  for (int i = 0; i < a.width; ++i) {
    const bool full = i > 0 && i < b.width;
    sum.bits[i] = full ? count(a.bits[i], b.bits[i], carry).bits[0] : hn::Xor(a.bits[i], carry);
    carry = full ? count(a.bits[i], b.bits[i], carry).bits[1] : hn::And(a.bits[i], carry);
  }
  if constexpr (Count<V, m + n>::width > Count<V, m>::width) sum.bits[a.width] = carry;
  return sum;
}

/// The horizontal sums of one row. They are computed once, and stay in registers while the neighbouring rows
/// are stepped. The compiler removes the sums that a neighbourhood does not use.
template <typename V>
struct Sums {
  V centre;
  Count<V, 2> sides;
  Count<V, 2> with_west;
  Count<V, 2> with_east;
  Count<V, 3> three;
  Count<V, 5> five;
};

template <typename V>
HWY_INLINE Sums<V> sum_across(V far_west, V west, V centre, V east, V far_east) {
  const Count<V, 3> three = count(west, east, centre);
  return {centre,
          count(west, east),
          count(west, centre),
          count(centre, east),
          three,
          three + count(far_west, far_east)};
}

/// The live cells of each neighbourhood, the middle cell included. `rows` runs from top to bottom.
template <Neighbourhood shape, typename V>
HWY_INLINE auto total(const Sums<V>* rows) {
  if constexpr (shape == Neighbourhood::von_neumann) {
    return rows[1].three + count(rows[0].centre, rows[2].centre);
  } else if constexpr (shape == Neighbourhood::hexagonal) {
    return rows[0].with_west + rows[2].with_east + rows[1].three;
  } else if constexpr (shape == Neighbourhood::moore) {
    return rows[0].three + rows[1].three + rows[2].three;
  } else if constexpr (shape == Neighbourhood::diamond) {
    return (rows[2].five + count(rows[0].centre, rows[4].centre)) + (rows[1].three + rows[3].three);
  } else {
    return (rows[0].five + rows[1].five + rows[2].five) + (rows[3].five + rows[4].five);
  }
}

/// The circuit for any rule: the bits of the total select the result from a table.
template <typename D, Neighbourhood shape>
class AnyRule {
 public:
  using V = hn::Vec<D>;
  static constexpr int radius = Rule{.neighbourhood = shape}.radius();

  HWY_INLINE explicit AnyRule(const Rule& rule) {
    using Word = hn::TFromD<D>;
    for (int sum = 0; sum < totals; ++sum) {
      if_dead_[sum] = hn::Set(D(), Word{0} - ((rule.birth >> sum) & 1));
      if_alive_[sum] = hn::Set(D(), Word{0} - (((rule.survival << 1) >> sum) & 1));
    }
  }

  HWY_INLINE V next(const Sums<V>* rows) const {
    const auto sum = total<shape>(rows);
    return look_up<0, decltype(sum)::width>(sum.bits, rows[radius].centre);
  }

 private:
  static constexpr int totals = static_cast<int>(shape) + 2;

  /// The answer for the totals from `first` up that differ only in their lowest `width` bits.
  template <int first, int width>
  HWY_INLINE V look_up(const V* bits, V alive) const {
    if constexpr (width == 0) {
      return choose(alive, if_alive_[first], if_dead_[first]);
    } else if constexpr (constexpr int upper = first + (1 << (width - 1)); upper >= totals) {
      return look_up<first, width - 1>(bits, alive);
    } else {
      return choose(bits[width - 1], look_up<upper, width - 1>(bits, alive),
                    look_up<first, width - 1>(bits, alive));
    }
  }

  V if_dead_[totals];
  V if_alive_[totals];
};

/// B3/S23, with a third of the gates. A cell lives if its neighbours form exactly one pair, and either one
/// neighbour is left over or the cell is alive.
template <typename D>
struct ConwaysRule {
  using V = hn::Vec<D>;
  static constexpr int radius = 1;

  HWY_INLINE V next(const Sums<V>* rows) const {
    const auto [odd, carry] = count(rows[0].three.bits[0], rows[1].sides.bits[0], rows[2].three.bits[0]).bits;
    const auto [early_pair, two_early_pairs] = count(rows[0].three.bits[1], rows[1].sides.bits[1]).bits;
    const auto [late_pair, two_late_pairs] = count(rows[2].three.bits[1], carry).bits;
    const V one_pair = hn::AndNot(hn::Or(two_early_pairs, two_late_pairs), hn::Xor(early_pair, late_pair));
    return hn::And(one_pair, hn::Or(odd, rows[1].centre));
  }
};

/// Steps row `y`, and slides the window on to the next.
template <typename Circuit, typename Strip>
HWY_INLINE void step_row(const Circuit& circuit, Strip& strip, Sums<typename Circuit::V>* window,
                         std::ptrdiff_t y) {
  constexpr int last = 2 * Circuit::radius;
  window[last] = strip.template read<Circuit::radius>(y + Circuit::radius);
  strip.write(y, circuit.next(window));
#pragma GCC unroll 4
  for (int i = 0; i < last; ++i) window[i] = window[i + 1];
}

/// Steps rows 0 to `rows - 1`. The `Strip` provides the methods that read and write rows.
template <typename D, typename Circuit, typename Strip>
HWY_INLINE void sweep(const Circuit& circuit, Strip& strip, std::ptrdiff_t rows) {
  constexpr int radius = Circuit::radius;
  Sums<typename Circuit::V> window[2 * radius + 1];
#pragma GCC unroll 4
  for (int i = 0; i < 2 * radius; ++i) window[i] = strip.template read<radius>(i - radius);
  // An unrolled loop slides the window without copying, which matters when the circuit is small.
  constexpr int stride = std::is_same_v<Circuit, ConwaysRule<D>> ? 8 : 1;
  const std::ptrdiff_t in_strides = rows - rows % stride;
  for (std::ptrdiff_t y = 0; y < in_strides; y += stride) {
#pragma GCC unroll 8
    for (int i = 0; i < stride; ++i) step_row(circuit, strip, window, y + i);
  }
  for (std::ptrdiff_t y = in_strides; y < rows; ++y) step_row(circuit, strip, window, y);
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

}  // namespace contract::life::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
