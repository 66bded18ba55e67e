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

void Report::add(const std::string& name, double value, const std::string& baseline, double baseline_value) {
  auto figure = std::ranges::find(figures_, name, &Figure::name);
  if (figure == figures_.end()) figure = figures_.insert(figure, {name, baseline, {}});
  const Round round{value, baseline_value};
  figure->rounds.insert(std::ranges::upper_bound(figure->rounds, round.ratio(), {}, &Round::ratio), round);
}

void Report::print(const std::string& title) const {
  ledger::console::say(
      fmt::format("\n| {} | Measured | Baseline | Ratio | Range |\n|---|---|---|---|---|", title));
  for (const auto& [name, baseline, rounds] : figures_) {
    const Round& median = rounds[rounds.size() / 2];
    const std::string against = baseline.empty() ? "|"
                                                 : fmt::format("{} {} | {}", rounded(median.baseline),
                                                               baseline, rounded(median.ratio()));
    const std::string range =
        rounds.size() > 1 ? rounded(rounds.front().ratio()) + " to " + rounded(rounds.back().ratio()) : "";
    ledger::console::say(fmt::format("| {} | {} | {} | {} |", name, rounded(median.value), against, range));
  }
}

}  // namespace bench
