#pragma once

// Random boards that depend only on the seed and the index, and so are the same on every machine.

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
  /// Returns a word in which each bit is set with probability `fraction / 2^places`.
  std::uint64_t bits(std::uint32_t fraction);

 private:
  std::uint64_t state_;
};

struct Soups {
  life::Size size{32, 32};
  /// If set, only this centred area is random. It must fit in the board.
  std::optional<life::Size> patch;
  double density = 0.5;
  std::uint64_t seed = 1;

  [[nodiscard]] life::Board make(std::uint64_t index) const;
};

}  // namespace client::lab
