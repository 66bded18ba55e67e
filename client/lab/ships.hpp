#pragma once

// On a torus a ship returns to its starting place, so it is a cycle too. It differs from an oscillator in
// that its shape recurs earlier, in another place.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/lab/cycle.hpp"

namespace client::lab {

struct Ship {
  std::uint64_t period = 0;
  int dx = 0;  ///< Rightward.
  int dy = 0;  ///< Downward.

  /// `c/4 diagonal`, `c/2 orthogonal`, `(2,1)c/6`.
  [[nodiscard]] std::string speed() const;
  bool operator==(const Ship&) const = default;
};

/// How the board moves, if all of it moves as one. Requires a board in a cycle of exactly this period.
[[nodiscard]] std::optional<Ship> as_ship(const life::Board& board, const life::Rule& rule,
                                          std::uint64_t period, const StepCallback& on_steps = {});

/// The whole board if it is a ship, or else the small ships among its objects. Same requirement as `as_ship`.
[[nodiscard]] std::vector<Ship> ships_on(const life::Board& board, const life::Rule& rule,
                                         std::uint64_t period);

}  // namespace client::lab
