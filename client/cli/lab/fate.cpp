#include "client/cli/lab/fate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iostream>

#include "client/lab/wraparound.hpp"
#include "client/patterns/read.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {

lab::FateReport seek_fate(const Start& start, std::optional<std::uint64_t> limit) {
  const auto default_limit =
      std::clamp<std::uint64_t>(10'000'000'000 / start.board.words().size(), 100'000, 20'000'000);
  return lab::fate_report_of(start.board, start.rule, limit.value_or(default_limit),
                             [progress = show_progress("Looking for a repeat", "steps")](
                                 std::uint64_t steps) { progress(steps, 0); });
}

std::optional<std::string> torus_warning(const Start& start) {
  const auto generation = start.is_tight_fit ? lab::first_wraparound(start.board, start.rule) : std::nullopt;
  if (!generation) return std::nullopt;
  return fmt::format(
      "the default {}x{} torus makes the pattern meet itself across the edge{}, so this may not be its fate "
      "in "
      "open space. Give a larger --size",
      start.board.width(), start.board.height(),
      *generation == 0 ? "" : fmt::format(" in generation {}", *generation));
}

Json fate_json(const Start& start, const lab::FateReport& outlook) {
  Json json = ledger::object("width", start.board.width(), "height", start.board.height(), "rule",
                             patterns::spell(start.rule), "fate", outlook.kind());
  json.update(to_json(outlook));
  return json;
}

void print_fate(const Start& start, const lab::FateReport& outlook) {
  const lab::Fate& fate = outlook.fate;
  say(fmt::format("Under {} on {}x{}, the pattern {}.", patterns::spell(start.rule), start.board.width(),
                  start.board.height(), outlook.summary()));
  if (fate.cycle) {
    say(fmt::format("  lifespan    {}\n  period      {}{}", fate.cycle->lifespan, fate.cycle->period,
                    outlook.ship ? ", to travel around the torus" : ""));
  }
  say(fmt::format("  population  {}\n  peak        {} at generation {}", fate.board.population(),
                  fate.peak_population, fate.peak_generation));
  if (!fate.cycle) return note("Raise --max-steps to look further.");
  if (outlook.ship) return;
  for (const lab::Ship& ship : lab::ships_on(fate.board, start.rule, fate.cycle->period)) {
    say(fmt::format("  holds       a ship, {}, that moves ({},{})", ship.speed(), ship.dx, ship.dy));
  }
}

void print_fates_of_stream(const StartFlags& flags, std::optional<std::uint64_t> limit) {
  (void)flags.torus();  // Report a bad flag now, not as an error in each pattern.
  const patterns::Layout layout = flags.layout.parse();
  const std::string path = flags.file.value_or("-");
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& input = path == "-" ? std::cin : file;

  std::uint64_t count = 0;
  std::uint64_t failures = 0;
  while (std::optional<std::string> text = patterns::take_pattern(input)) {
    const std::string source = fmt::format("pattern {}", ++count);
    try {
      patterns::Pattern pattern = patterns::read_pattern(std::move(*text), source, layout);
      Json reading = ledger::object("read_as", pattern.read_as, "warnings", pattern.warnings);
      const Start start = flags.from(std::move(pattern), source);
      if (const auto warning = torus_warning(start)) reading["warnings"].push_back(*warning);
      Json json = fate_json(start, seek_fate(start, limit));
      json.update(reading);
      say_json(json);
    } catch (const BadInput& error) {
      ++failures;
      say_json(ledger::object("error", ledger::printable(error.what())));
    }
  }
  if (!input.eof())
    throw IoError(fmt::format("cannot read {}: {}", patterns::source_name(path),
                              std::generic_category().message(errno)));
  if (failures > 0)
    throw BadInput(fmt::format("{} of {} could not be read", failures, counted(count, "pattern")));
}

}  // namespace client::cli
