#include "client/lab/outlook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "client/lab/evolution.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/base/text.hpp"

namespace client::lab {
namespace {

using life::Board;
using life::Cell;

Cell moved(const Board& board, Cell cell, int dx, int dy) {
  const auto wrap = [](int place, int side) { return (place % side + side) % side; };
  return {wrap(cell.x + dx, board.width()), wrap(cell.y + dy, board.height())};
}

/// The shorter signed distance around the torus.
int distance(int from, int to, int side) { return (to - from + side + side / 2) % side - side / 2; }

/// The shortest displacement, no faster than light, that turns `before` into the evolution's current board.
std::optional<Ship> find_move(const Board& before, const Evolution& evolution, int radius,
                              const StepCallback& on_steps) {
  const Board after = evolution.board();
  Cell anchor;
  if (life::all_live_cells(before, [&](Cell cell) { return anchor = cell, false; })) return std::nullopt;

  std::optional<Ship> best;
  const auto length = [](const Ship& ship) { return std::abs(ship.dx) + std::abs(ship.dy); };
  life::for_each_live_cell(after, [&](Cell image) {
    const Ship move{evolution.generation(), distance(anchor.x, image.x, after.width()),
                    distance(anchor.y, image.y, after.height())};
    const auto reach = static_cast<std::uint64_t>(std::max(std::abs(move.dx), std::abs(move.dy)));
    if (reach > move.period * radius || (best && length(*best) <= length(move))) return;
    if (on_steps) on_steps(evolution.generation());
    const auto lands_alive = [&](Cell cell) { return after.alive(moved(after, cell, move.dx, move.dy)); };
    if (life::all_live_cells(before, lands_alive)) best = move;
  });
  return best;
}

/// Checks each generation up to `longest` that divides the period of the cycle.
std::optional<Ship> find_ship(const Board& board, const life::Rule& rule, std::uint64_t period,
                              std::uint64_t longest, const StepCallback& on_steps = {}) {
  const std::uint64_t population = board.population();
  Evolution evolution(board, rule);
  // A pattern that returns after two moves has gone halfway around the torus, and has no direction.
  while (evolution.generation() < std::min(longest, period / 3)) {
    evolution.advance();
    if (on_steps && evolution.generation() % 1024 == 0) on_steps(evolution.generation());
    if (period % evolution.generation() != 0 || evolution.population() != population) continue;
    const auto move = find_move(board, evolution, rule.radius(), on_steps);
    if (move) return move->dx == 0 && move->dy == 0 ? std::nullopt : move;
  }
  return std::nullopt;
}

/// Removes the object that contains `seed`, and returns its cells as offsets from `seed`. Cells that share a
/// neighbour belong to the same object.
std::vector<Cell> extract_object(Board& board, Cell seed, int radius) {
  std::vector<Cell> object{{0, 0}};
  board.set(seed, false);
  for (std::size_t i = 0; i < object.size(); ++i) {
    const Cell from = object[i];
    for (int y = from.y - 2 * radius; y <= from.y + 2 * radius; ++y) {
      for (int x = from.x - 2 * radius; x <= from.x + 2 * radius; ++x) {
        const Cell cell = moved(board, seed, x, y);
        if (!board.alive(cell)) continue;
        board.set(cell, false);
        object.push_back({x, y});
      }
    }
  }
  return object;
}

}  // namespace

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

std::string Ship::speed() const {
  const int most = std::max(std::abs(dx), std::abs(dy));
  const int least = std::min(std::abs(dx), std::abs(dy));
  if (least != 0 && least != most) return fmt::format("({},{})c/{}", most, least, period);
  const std::uint64_t common = std::gcd(period, static_cast<std::uint64_t>(most));
  const auto unless_one = [](std::string_view prefix, std::uint64_t number) {
    return number == 1 ? "" : fmt::format("{}{}", prefix, number);
  };
  return fmt::format("{}c{} {}", unless_one("", most / common), unless_one("/", period / common),
                     least == 0 ? "orthogonal" : "diagonal");
}

std::optional<Ship> as_ship(const Board& board, const life::Rule& rule, std::uint64_t period,
                            const StepCallback& on_steps) {
  return find_ship(board, rule, period, period, on_steps);
}

std::vector<Ship> ships_on(const Board& board, const life::Rule& rule, std::uint64_t period) {
  if (const auto ship = as_ship(board, rule, period)) return {*ship};
  // Under B0, empty space comes alive, so no object is isolated.
  if (period < 3 || (rule.birth & 1) != 0) return {};

  constexpr std::size_t max_cells = 100;
  constexpr std::uint64_t max_period = 64;
  constexpr int max_side = 64;
  std::vector<Ship> ships;
  Board rest = board;
  life::for_each_live_cell(board, [&](Cell seed) {
    if (!rest.alive(seed)) return;
    const std::vector<Cell> object = extract_object(rest, seed, rule.radius());
    if (object.size() > max_cells) return;
    Board alone(std::min(max_side, board.width()), std::min(max_side, board.height()));
    for (const Cell cell : object) alone.set(moved(alone, {}, cell.x, cell.y));
    if (const auto ship = find_ship(alone, rule, period, max_period)) ships.push_back(*ship);
  });
  return ships;
}

}  // namespace client::lab
