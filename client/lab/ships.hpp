#pragma once

// On a torus a ship comes home, so it is a cycle too. What sets it apart is that it has its shape back
// sooner, somewhere else.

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

/// The board as a ship, or else the small ships that fly among its other objects. Same requirement.
[[nodiscard]] std::vector<Ship> ships_on(const life::Board& board, const life::Rule& rule,
                                         std::uint64_t period);

}  // namespace client::lab
