#pragma once

// Statistics on how a set of soups ends under one rule.

#include <fmt/format.h>

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "client/lab/cycle.hpp"
#include "client/lab/outlook.hpp"
#include "client/patterns/rules.hpp"

namespace client::lab {

struct Census {
  life::Rule rule;
  std::uint64_t died = 0;
  std::uint64_t settled = 0;
  /// Not settled by the limit.
  std::uint64_t active = 0;
  /// The total final population divided by the total initial population, or 0 if the soups start empty.
  double population_ratio = 0;
  /// The mean over the soups that died or settled.
  double mean_lifespan = 0;
  std::set<std::uint64_t> periods;
  std::uint64_t ships = 0;
  std::set<std::string> ship_speeds;
};

inline double ratio(std::uint64_t dividend, std::uint64_t divisor) {
  return divisor == 0 ? 0 : static_cast<double>(dividend) / static_cast<double>(divisor);
}

inline std::string csv_field(const std::string& text) {
  return text.find(',') == std::string::npos ? text : '"' + text + '"';
}

[[nodiscard]] inline Census take_census(std::span<const life::Board> soups, const life::Rule& rule,
                                        std::uint64_t limit, const StepCallback& on_steps = {}) {
  Census census{rule};
  std::uint64_t cells_before = 0;
  std::uint64_t cells_after = 0;
  std::uint64_t lifespans = 0;
  for (const life::Board& soup : soups) cells_before += soup.population();
  for (const auto& [cycle, board] : find_outcomes(soups, rule, limit, on_steps)) {
    const std::uint64_t population = board.population();
    cells_after += population;
    lifespans += cycle ? cycle->lifespan : 0;
    if (!cycle) {
      ++census.active;
    } else if (population == 0 && cycle->period == 1) {
      ++census.died;
    } else {
      ++census.settled;
      census.periods.insert(cycle->period);
      for (const Ship& ship : ships_on(board, rule, cycle->period)) {
        ++census.ships;
        census.ship_speeds.insert(ship.speed());
      }
    }
  }
  census.population_ratio = ratio(cells_after, cells_before);
  census.mean_lifespan = ratio(lifespans, census.died + census.settled);
  return census;
}

inline constexpr std::string_view census_header =
    "rule,number,soups,died,settled,active,population_ratio,mean_lifespan,periods,ships,ship_speeds\n";

[[nodiscard]] inline std::string to_csv(const Census& census) {
  return fmt::format("{},{},{},{},{},{},{:.4f},{:.1f},{},{},{}\n", csv_field(patterns::spell(census.rule)),
                     patterns::rule_number(census.rule), census.died + census.settled + census.active,
                     census.died, census.settled, census.active, census.population_ratio,
                     census.mean_lifespan, fmt::join(census.periods, " "), census.ships,
                     csv_field(fmt::format("{}", fmt::join(census.ship_speeds, "; "))));
}

}  // namespace client::lab
