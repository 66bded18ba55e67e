#pragma once

// Random boards that a seed fixes for good: the same on every machine, and in any order.

#include <cstdint>
#include <optional>

#include "contract/life/board.hpp"

namespace client::lab {

/// SplitMix64. The standard library's distributions differ between implementations.
class Random {
 public:
  /// A density is rounded to this many binary places.
  static constexpr int places = 16;

  /// Each `stream` of a seed is a sequence of its own.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

  std::uint64_t next();
  /// A word in which each bit is set with this probability, in units of the last of `places`.
  std::uint64_t bits(std::uint32_t fraction);

 private:
  std::uint64_t state_;
};

struct Soups {
  life::Size size{32, 32};
  /// The centred part that is random; otherwise the whole board. It must fit.
  std::optional<life::Size> patch;
  double density = 0.5;
  std::uint64_t seed = 1;

  [[nodiscard]] life::Board make(std::uint64_t index) const;
};

}  // namespace client::lab
