#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "client/cli/commands.hpp"
#include "client/cli/lab/input.hpp"

namespace client::cli {
namespace {

struct RuleOptions {
  RuleFlags rule;
  bool random = false;
  std::optional<std::uint64_t> seed;
  bool json = false;
};

life::Rule choose_rule(const RuleOptions& options) {
  if (!options.random) return options.rule.parse().value_or(patterns::RuleText{}).rule;
  const life::Neighbourhood neighbourhood = patterns::parse_neighbourhood(options.rule.neighbours);
  lab::Random random(options.seed ? *options.seed : std::random_device()());
  return patterns::numbered_rule(random.next() % patterns::rule_count(neighbourhood), neighbourhood);
}

std::string_view describe_neighbourhood(life::Neighbourhood neighbourhood) {
  switch (neighbourhood) {
    case life::Neighbourhood::von_neumann:
      return "von Neumann: the orthogonal cells";
    case life::Neighbourhood::hexagonal:
      return "hexagonal: the orthogonal cells, up-left and down-right";
    case life::Neighbourhood::moore:
      return "Moore: the 3x3 square";
    case life::Neighbourhood::diamond:
      return "the diamond of radius 2";
    case life::Neighbourhood::square:
      break;
  }
  return "the 5x5 square";
}

std::vector<int> counts_in(std::uint32_t mask) {
  std::vector<int> counts;
  for (; mask != 0; mask &= mask - 1) counts.push_back(std::countr_zero(mask));
  return counts;
}

Json to_json(const life::Rule& rule) {
  const auto name = patterns::common_name(rule);
  return {{"rule", patterns::spell(rule)},
          {"name", name ? Json(*name) : Json()},
          {"number", patterns::rule_number(rule)},
          {"neighbours", rule.neighbours()},
          {"survival_first", rule.suits_ledger() ? Json(patterns::survival_first_spelling(rule)) : Json()},
          {"range", patterns::range_spelling(rule)},
          {"birth", counts_in(rule.birth)},
          {"survival", counts_in(rule.survival)},
          {"suits_ledger", rule.suits_ledger()}};
}

void print_rule(const life::Rule& rule) {
  const auto line = [](std::string_view label, const auto& value) {
    say(fmt::format("{:16}{}", label, value));
  };
  line("rule", patterns::spell(rule));
  if (const auto name = patterns::common_name(rule)) line("name", *name);
  line("number", patterns::rule_number(rule));
  if (rule.suits_ledger()) {
    line("survival first", patterns::survival_first_spelling(rule));
    line("as a range", patterns::range_spelling(rule));
  }
  line("neighbours", fmt::format("{}, {}", rule.neighbours(), describe_neighbourhood(rule.neighbourhood)));
  if (!rule.suits_ledger()) line("on the ledger", "no: a game has 4, 6 or 8 neighbours");

  say("\nlive neighbours  dead cell  live cell");
  for (int count = 0; count <= rule.neighbours(); ++count) {
    say(fmt::format("{:15}  {:9}  {}", count, ((rule.birth >> count) & 1) != 0 ? "is born" : "-",
                    ((rule.survival >> count) & 1) != 0 ? "survives" : "dies"));
  }
}

void rule(const RuleOptions& options) {
  const life::Rule chosen = choose_rule(options);
  options.json ? say_json(to_json(chosen)) : print_rule(chosen);
}

}  // namespace

void add_rule_command(const Command& program) {
  const Command command = program.subcommand(lab_group, "rule", "Show a rule's spellings and its table",
                                             "  lifeledger rule HighLife\n"
                                             "  lifeledger rule 224 --neighbours 12\n"
                                             "  lifeledger rule --random");
  RuleOptions& options = command.runs(rule);
  const Flag given = command.flag("RULE", &options.rule.rule, "Any spelling, name or number (default: Life)");
  options.rule.declare_neighbours(command);
  const Flag random = command.flag("--random", &options.random, "Pick a rule at random").excludes(given);
  command.flag("--seed N", &options.seed, "The same seed picks the same rule").needs(random);
  command.flag("--json", &options.json, "Print the rule as JSON");
}

}  // namespace client::cli
