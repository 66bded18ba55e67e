#include "client/lab/outlook.hpp"

#include <fmt/core.h>

#include "ledger/base/json_build.hpp"
#include "ledger/base/text.hpp"

namespace client::lab {

std::string_view FateReport::kind() const {
  if (!fate.cycle) return "not settled";
  if (ship) return "ship";
  if (fate.cycle->period > 1) return "oscillator";
  return dies() ? "dies" : "still life";
}

bool FateReport::dies() const {
  return fate.cycle && fate.cycle->period == 1 && fate.board.population() == 0;
}

std::string FateReport::summary() const {
  if (!fate.cycle) return fmt::format("is not settled after {}", ledger::counted(limit, "generation"));
  const auto [lifespan, period] = *fate.cycle;
  const std::string when = ledger::counted(lifespan, "generation");
  if (dies()) return lifespan == 0 ? "is empty" : fmt::format("dies after {}", when);

  std::string what = period == 1 ? "a still life" : fmt::format("an oscillator of period {}", period);
  if (ship) {
    what = fmt::format("a ship that moves ({},{}) every {}, {}", ship->dx, ship->dy,
                       ledger::counted(ship->period, "generation"), ship->speed());
  }
  return lifespan == 0 ? "is " + what : fmt::format("settles after {} as {}", when, what);
}

FateReport fate_report_of(const life::Board& start, const life::Rule& rule, std::uint64_t limit,
                          const StepCallback& on_steps) {
  FateReport outlook{find_fate(start, rule, limit, on_steps), limit};
  if (outlook.fate.cycle)
    outlook.ship = as_ship(outlook.fate.board, rule, outlook.fate.cycle->period, on_steps);
  return outlook;
}

ledger::Json to_json(const FateReport& outlook) {
  using ledger::Json;
  const auto& [fate, limit, ship] = outlook;
  // clang-format off
  return ledger::object("kind", outlook.kind(),
                        "settled", fate.cycle.has_value(),
                        "lifespan", fate.cycle ? Json(fate.cycle->lifespan) : Json(),
                        "period", fate.cycle ? Json(fate.cycle->period) : Json(),
                        "population", fate.board.population(),
                        "peak_population", fate.peak_population,
                        "peak_generation", fate.peak_generation,
                        "ship", ship ? ledger::object("period", ship->period, "dx", ship->dx, "dy", ship->dy,
                                                      "speed", ship->speed()) : Json(),
                        "max_steps", limit);
  // clang-format on
}

}  // namespace client::lab
