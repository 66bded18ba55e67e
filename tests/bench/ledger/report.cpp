#include "tests/bench/ledger/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ledger/console/terminal.hpp"

namespace bench {
namespace {

std::string rounded(double value) {
  return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2);
}

}  // namespace

void Report::add(const std::string& name, double value, const std::string& yardstick,
                 double yardstick_value) {
  auto figure = std::ranges::find(figures_, name, &Figure::name);
  if (figure == figures_.end()) figure = figures_.insert(figure, {name, yardstick, {}});
  const Round round{value, yardstick_value};
  figure->rounds.insert(std::ranges::upper_bound(figure->rounds, round.share(), {}, &Round::share), round);
}

void Report::print(const std::string& title) const {
  ledger::console::say(
      fmt::format("\n| {} | Median round | Its yardstick | Share | Range |\n|---|---|---|---|---|", title));
  for (const auto& [name, yardstick, rounds] : figures_) {
    const auto judged = [shared = !yardstick.empty()](const Round& round) {
      return shared ? rounded(100 * round.share()) + "%" : rounded(round.value);
    };
    const Round& median = rounds[rounds.size() / 2];
    const std::string against =
        yardstick.empty() ? "|"
                          : fmt::format("{} {} | {}", rounded(median.yardstick), yardstick, judged(median));
    const std::string range =
        rounds.size() > 1 ? judged(rounds.front()) + " to " + judged(rounds.back()) : "";
    ledger::console::say(fmt::format("| {} | {} | {} | {} |", name, rounded(median.value), against, range));
  }
}

}  // namespace bench
