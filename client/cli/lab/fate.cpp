#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/cli/commands.hpp"
#include "client/cli/lab/input.hpp"
#include "client/lab/outlook.hpp"

namespace client::cli {
namespace {

struct FateOptions {
  StartFlags start;
  std::optional<std::uint64_t> limit;
  bool json = false;
};

/// About the same wait on any board of moderate size.
std::uint64_t default_limit(const life::Board& board) {
  return std::clamp<std::uint64_t>(10'000'000'000 / board.words().size(), 100'000, 20'000'000);
}

Json to_json(const Start& start, const lab::Outlook& outlook) {
  const lab::Fate& fate = outlook.fate;
  Json ship;
  if (const auto& found = outlook.ship) {
    ship = {{"period", found->period}, {"dx", found->dx}, {"dy", found->dy}, {"speed", found->speed()}};
  }
  return {{"width", start.board.width()},
          {"height", start.board.height()},
          {"rule", patterns::spell(start.rule)},
          {"fate", outlook.kind()},
          {"lifespan", fate.cycle ? Json(fate.cycle->lifespan) : Json()},
          {"period", fate.cycle ? Json(fate.cycle->period) : Json()},
          {"population", fate.board.population()},
          {"peak_population", fate.peak_population},
          {"peak_generation", fate.peak_generation},
          {"ship", ship},
          {"max_steps", outlook.limit}};
}

void tell(const Start& start, const lab::Outlook& outlook) {
  const lab::Fate& fate = outlook.fate;
  say(fmt::format("Under {} on {}x{}, the pattern {}.", patterns::spell(start.rule), start.board.width(),
                  start.board.height(), outlook.summary()));
  if (fate.cycle) {
    say(fmt::format("  lifespan    {}\n  period      {}{}", fate.cycle->lifespan, fate.cycle->period,
                    outlook.ship ? ", to come round the torus" : ""));
  }
  say(fmt::format("  population  {}\n  peak        {} at generation {}", fate.board.population(),
                  fate.peak_population, fate.peak_generation));
  if (!fate.cycle) return note("Raise --max-steps to look further.");
  if (outlook.ship) return;
  for (const lab::Ship& ship : lab::ships_on(fate.board, start.rule, fate.cycle->period)) {
    say(fmt::format("  holds       a ship, {}, that moves ({},{})", ship.speed(), ship.dx, ship.dy));
  }
}

void fate(const FateOptions& options) {
  const Start start = options.start.load();
  const lab::Outlook outlook =
      lab::outlook_of(start.board, start.rule, options.limit.value_or(default_limit(start.board)),
                      [progress = show_progress("Looking for a repeat", "steps")](std::uint64_t steps) {
                        progress(steps, 0);
                      });
  options.json ? say_json(to_json(start, outlook)) : tell(start, outlook);
}

}  // namespace

void add_fate_command(const Command& program) {
  const Command command = program.subcommand(lab_group, "fate", "Run a pattern until a board repeats exactly",
                                             "  lifeledger fate acorn.rle\n"
                                             "  lifeledger fate xq4_153 --size 8x6 --json");
  FateOptions& options = command.runs(fate);
  options.start.declare(command);
  command
      .flag("--max-steps,--steps N", &options.limit,
            "Give up at this generation (default: 20000000, less on large boards)")
      .within(1, lab::max_step_limit);
  command.flag("--json", &options.json, "Print the fate as JSON");
}

}  // namespace client::cli
