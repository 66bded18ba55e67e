#pragma once

// Classifies a fate, and describes it in words and in JSON.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/lab/cycle.hpp"
#include "ledger/base/json.hpp"

namespace client::lab {

/// On a torus a ship returns to its starting place, so it is a cycle too. It differs from an oscillator in
/// that its shape recurs earlier, in another place.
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

struct FateReport {
  Fate fate;
  std::uint64_t limit = 0;
  std::optional<Ship> ship;

  /// `dies`, `still life`, `oscillator`, `ship` or `not settled`.
  [[nodiscard]] std::string_view kind() const {
    if (!fate.cycle) return "not settled";
    if (ship) return "ship";
    if (fate.cycle->period > 1) return "oscillator";
    return dies() ? "dies" : "still life";
  }

  [[nodiscard]] bool dies() const {
    return fate.cycle && fate.cycle->period == 1 && fate.board.population() == 0;
  }

  /// Such as "settles after 70 generations as an oscillator of period 2".
  [[nodiscard]] std::string summary() const;
};

[[nodiscard]] FateReport fate_report_of(const life::Board& start, const life::Rule& rule, std::uint64_t limit,
                                        const StepCallback& on_steps = {});

/// The form of a game's `fate` in the API.
[[nodiscard]] ledger::Json to_json(const FateReport& outlook);

}  // namespace client::lab
