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

void Report::add(const std::string& name, double value) {
  auto figure = std::ranges::find_if(figures_, [&](const auto& known) { return known.first == name; });
  if (figure == figures_.end()) figure = figures_.insert(figure, {name, {}});
  figure->second.insert(std::ranges::upper_bound(figure->second, value), value);
}

void Report::add(const std::string& name, double value, const std::string& yardstick,
                 double yardstick_value) {
  add(yardstick, yardstick_value);
  add(name, value);
  add(name + ", as % of " + yardstick, 100 * value / yardstick_value);
}

void Report::print(const std::string& title) const {
  ledger::console::say(fmt::format("\n| {} | Median | Range |\n|---|---|---|", title));
  for (const auto& [name, values] : figures_) {
    const std::string range =
        values.size() > 1 ? rounded(values.front()) + " to " + rounded(values.back()) : "";
    ledger::console::say(fmt::format("| {} | {} | {} |", name, rounded(values[values.size() / 2]), range));
  }
}

}  // namespace bench
