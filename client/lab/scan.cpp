#include "client/lab/scan.hpp"

#include <fmt/format.h>

#include "client/lab/endings.hpp"
#include "client/lab/ships.hpp"
#include "client/patterns/rules.hpp"

namespace client::lab {
namespace {

double ratio(std::uint64_t dividend, std::uint64_t divisor) {
  return divisor == 0 ? 0 : static_cast<double>(dividend) / static_cast<double>(divisor);
}

std::string csv_field(const std::string& text) {
  return text.find(',') == std::string::npos ? text : '"' + text + '"';
}

}  // namespace

Census take_census(std::span<const life::Board> soups, const life::Rule& rule, std::uint64_t limit,
                   const StepCallback& on_steps) {
  Census census{rule};
  std::uint64_t cells_before = 0;
  std::uint64_t cells_after = 0;
  std::uint64_t lifespans = 0;
  for (const life::Board& soup : soups) cells_before += soup.population();
  for (const auto& [cycle, board] : find_endings(soups, rule, limit, on_steps)) {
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

std::string to_csv(const Census& census) {
  return fmt::format("{},{},{},{},{},{},{:.4f},{:.1f},{},{},{}\n", csv_field(patterns::spell(census.rule)),
                     patterns::rule_number(census.rule), census.died + census.settled + census.active,
                     census.died, census.settled, census.active, census.population_ratio,
                     census.mean_lifespan, fmt::join(census.periods, " "), census.ships,
                     csv_field(fmt::format("{}", fmt::join(census.ship_speeds, "; "))));
}

}  // namespace client::lab
