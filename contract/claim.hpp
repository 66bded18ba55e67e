#pragma once

// A claim is a hash by which an account shows that it knows a start, before it shows the start.

#include <algorithm>
#include <compare>
#include <utility>

#include "contract/fields.hpp"

namespace contract {

/// Finds the start of the lexicographically least rotation, in linear time. If a candidate loses after `same`
/// equal items, the next `same` candidates cannot win either.
template <typename Item>
[[nodiscard]] std::size_t least_rotation(std::size_t size, const Item& item) {
  std::size_t one = 0;
  std::size_t other = 1;
  for (std::size_t same = 0; one < size && other < size && same < size;) {
    const auto order = item((one + same) % size) <=> item((other + same) % size);
    if (std::is_eq(order)) {
      ++same;
      continue;
    }
    (std::is_gt(order) ? one : other) += std::exchange(same, 0) + 1;
    if (one == other) ++other;
  }
  return std::min(one, other);
}

/// Of the board's shifts around the torus, the one whose rows compare lowest as a list of integers. Requires
/// a square board at most 256 cells wide.
[[nodiscard]] life::Board least_shift(const life::Board& board);

/// The claim is this text's hash. It is the same for every shift of the start.
[[nodiscard]] std::string claim_text(const Account& sender, const Salt& salt, const life::Rule& rule,
                                     const life::Board& start);

}  // namespace contract
