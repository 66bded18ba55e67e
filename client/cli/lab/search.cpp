#include "client/lab/search.hpp"

#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <random>

#include "client/cli/commands.hpp"
#include "client/cli/lab/input.hpp"
#include "client/cli/lab/output.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

constexpr std::uint64_t max_soups = 1ULL << 53;

/// Below 2^53, so that any reader of JSON gets it exactly.
std::uint64_t random_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1, limits::max_number)(device);
}

struct SearchOptions {
  RuleFlags rule;
  SoupFlags soup;
  std::optional<std::uint64_t> soups;
  std::optional<double> seconds;
  std::optional<std::uint64_t> max_cells;
  std::uint64_t top = 10;
  std::uint64_t limit = 100'000;
  std::uint64_t threads = 0;
  bool json = false;
};

Json to_json(const lab::Ranking& ranking, const lab::Soups& soups, const life::Rule& rule) {
  Json best = Json::array();
  for (const auto& [index, cycle] : ranking.best) {
    best.push_back({{"rows", ledger::to_json(soups.make(index))},
                    {"lifespan", cycle.lifespan},
                    {"period", cycle.period},
                    {"soup", index}});
  }
  return {{"rule", patterns::spell(rule)},  {"seed", soups.seed},
          {"soups", ranking.tried},         {"generations", ranking.generations},
          {"unsettled", ranking.unsettled}, {"interrupted", interrupted()},
          {"best", std::move(best)}};
}

/// The best soup as RLE, with the ranking in comments, so that both a person and `spawn -` can read it.
std::string to_rle(const lab::Ranking& ranking, const lab::Soups& soups, const life::Rule& rule) {
  std::string text = fmt::format("#C The longest-lived of {} from seed {}. The first is below.\n",
                                 counted(ranking.tried, "soup"), soups.seed);
  for (const auto& [index, cycle] : ranking.best) {
    text += fmt::format("#C   lifespan {}, period {}: soup {}\n", cycle.lifespan, cycle.period, index);
  }
  return text + patterns::write(patterns::Format::rle, soups.make(ranking.best.front().index), rule);
}

void search(const SearchOptions& options) {
  const patterns::RuleText asked = options.rule.parse().value_or(patterns::RuleText{});
  lab::Soups soups = options.soup.soups(lab::Soups{}.size);
  soups.max_cells = options.max_cells;
  if (asked.torus.value_or(soups.size) != soups.size) throw BadInput("a search is always on the 32x32 torus");

  if (options.seconds && *options.seconds <= 0) throw BadInput("--seconds must be more than 0");

  catch_interrupts();
  const auto is_over = [&, began = std::chrono::steady_clock::now()] {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
    return interrupted() || (options.seconds && spent.count() >= *options.seconds);
  };
  const auto progress = [&, show = show_progress("Searching", "soups")](std::uint64_t done,
                                                                        std::uint64_t total) {
    show(done, options.seconds ? 0 : total);
  };
  const lab::Ranking ranking =
      lab::search(soups, options.soups.value_or(options.seconds ? max_soups : 100'000),
                  {asked.rule, options.limit, options.top}, {options.threads, progress, is_over});

  if (interrupted()) note(fmt::format("Stopped after {}.", counted(ranking.tried, "soup")));
  if (ranking.unsettled > 0) {
    note(fmt::format(
        "Not ranked: {} that had not settled by generation {}. Raise --max-steps to look further.",
        counted(ranking.unsettled, "soup"), options.limit));
  }
  if (!options.json && ranking.best.empty()) throw Refused("no soup has settled, so there is no best one");
  options.json ? say_json(to_json(ranking, soups, asked.rule)) : emit(to_rle(ranking, soups, asked.rule));
}

}  // namespace

void add_search_command(const Command& program) {
  const Command command = program.subcommand(lab_group, "search", "Find the 32x32 starts that live longest",
                                             "  lifeledger search --seconds 60 > best.rle\n"
                                             "  lifeledger search --max-cells 12 | lifeledger spawn -");
  SearchOptions& options = command.runs(search);
  options.rule.declare(command);
  command.flag("--soups N", &options.soups, "How many to try (default: 100000); Ctrl-C keeps the best so far")
      .within(1, max_soups);
  command.flag("--seconds N", &options.seconds, "Search for this long, or until --soups are tried");
  options.soup.seed = 0;  // So that --help shows no default.
  options.soup.declare(command,
                       "The same seed gives the same soups (default: a random one, which is printed)");
  command.check([command, &options] {
    if (command.is_on_command_line("--seed")) return;
    options.soup.seed = random_seed();
    note(fmt::format("Searching from --seed {}.", options.soup.seed));
  });
  command
      .flag("--max-cells N", &options.max_cells,
            "Try only starts of at most this many cells, such as 12 or 50")
      .within(1, 1024);
  command.flag("--top N", &options.top, "How many of the best to list").within(1, 10'000);
  command.flag("--max-steps,--steps N", &options.limit, "Give up on a soup at this generation")
      .within(1, lab::max_step_limit);
  declare_threads(command, options.threads);
  command.flag("--json", &options.json, "Print the totals and the best starts as JSON");
}

}  // namespace client::cli
