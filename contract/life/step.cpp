// Computes one generation in 64-bit words. Rearranging the board for SIMD would cost more than a single step.

#include "contract/life/step.hpp"

#include <hwy/highway.h>

#include "contract/life/logic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace contract::life::kernels::HWY_NAMESPACE {
namespace {

using OneWord = hn::CappedTag<std::uint64_t, 1>;

/// One word of every row. West is toward a row's high bits, and so toward the next word.
class WordStrip {
 public:
  HWY_INLINE WordStrip(const Board& from, Board& to, std::size_t word)
      : to_(&to.words()[word]), height_(from.height()), stride_(std::ssize(from.row(0))) {
    const std::size_t words = from.words_per_row();
    const auto before = [&](std::size_t i) { return (i == 0 ? words : i) - 1; };
    const auto after = [&](std::size_t i) { return i + 1 == words ? 0 : i + 1; };
    const auto locate = [&](std::size_t i) {
      const int top_bit = after(i) == 0 ? (from.width() - 1) % 64 : 63;
      return Column{&from.words()[i], top_bit, ~std::uint64_t{0} >> (63 - top_bit)};
    };
    far_east_ = locate(before(before(word)));
    east_ = locate(before(word));
    own_ = locate(word);
    west_ = locate(after(word));
    far_west_ = locate(after(after(word)));
  }

  /// A shift by two cells is done as two shifts by one, which also works for a word that holds only one cell.
  template <int radius>
  [[nodiscard]] HWY_INLINE auto read(std::ptrdiff_t y) const {
    const std::ptrdiff_t row = (y >= 0 && y < height_ ? y : (y + 2 * height_) % height_) * stride_;
    const std::uint64_t centre = own_.words[row];
    const std::uint64_t west = own_.from_west(centre, west_.words[row]);
    const std::uint64_t east = east_.from_east(east_.words[row], centre);
    const std::uint64_t west_of_west = west_.from_west(west_.words[row], far_west_.words[row]);
    const std::uint64_t east_of_east = far_east_.from_east(far_east_.words[row], east_.words[row]);
    const OneWord d;
    return sum_across(hn::Set(d, own_.from_west(west & own_.mask, west_of_west)), hn::Set(d, west),
                      hn::Set(d, centre), hn::Set(d, east),
                      hn::Set(d, east_.from_east(east_of_east & east_.mask, east)));
  }

  HWY_INLINE void write(std::ptrdiff_t y, hn::Vec<OneWord> cells) const {
    to_[y * stride_] = hn::GetLane(cells) & own_.mask;
  }

 private:
  struct Column {
    const std::uint64_t* words = nullptr;
    int top_bit = 0;
    std::uint64_t mask = 0;

    /// Shifts each cell's neighbour into its place, across the boundary between this column's word, `low`,
    /// and the next higher word. Bits above `top_bit` must be zero in `low`, and are undefined in the result.
    [[nodiscard]] std::uint64_t from_west(std::uint64_t low, std::uint64_t high) const {
      return low >> 1 | high << top_bit;
    }
    [[nodiscard]] std::uint64_t from_east(std::uint64_t low, std::uint64_t high) const {
      return high << 1 | low >> top_bit;
    }
  };

  Column far_east_, east_, own_, west_, far_west_;
  std::uint64_t* to_;
  std::ptrdiff_t height_;
  std::ptrdiff_t stride_;
};

struct StepWords {
  const Board& from;

  template <typename Circuit>
  HWY_NOINLINE Board operator()(const Circuit& circuit) const {
    Board to(from.size());
    for (std::size_t word = 0; word < from.words_per_row(); ++word) {
      const WordStrip strip(from, to, word);
      sweep<OneWord>(circuit, strip, from.height());
    }
    return to;
  }
};

Board step_words(const Board& board, const Rule& rule) {
  return with_circuit<OneWord>(rule, StepWords{board});
}

}  // namespace
}  // namespace contract::life::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace contract::life {

Board step(const Board& board, const Rule& rule) { return kernels::HWY_NAMESPACE::step_words(board, rule); }

}  // namespace contract::life
