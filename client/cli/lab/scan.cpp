#include "client/lab/scan.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/cli/commands.hpp"
#include "client/cli/lab/input.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/table.hpp"
#include "ledger/base/files.hpp"

namespace client::cli {
namespace {

using Rules = std::vector<life::Rule>;

constexpr std::uint64_t max_rules = 1 << 20;
constexpr std::uint64_t max_soup_cells = std::uint64_t{1} << 30;

struct ScanOptions {
  std::vector<std::string> named;
  bool all = false;
  std::optional<std::string> range;
  std::optional<std::uint64_t> sample;
  std::optional<std::string> file;
  RuleFlags rule;
  SoupFlags soup;
  std::string size = "32x32";
  std::uint64_t soups = 16;
  std::uint64_t limit = 1000;
  std::uint64_t threads = 0;
  std::optional<std::string> output;
  bool json = false;
};

struct Numbers {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

Numbers parse_range(std::string_view text, std::uint64_t rule_count) {
  std::string_view rest = text;
  const auto first = patterns::to_integer(patterns::take_word(rest, "-.:"));
  const auto last = patterns::to_integer(patterns::take_word(rest, "-.:"));
  if (!first || !last || !rest.empty() || *last < *first || static_cast<std::uint64_t>(*last) >= rule_count) {
    throw BadInput("{} is not a range of rules: give FIRST-LAST, within 0-{}", patterns::excerpt(text),
                   rule_count - 1);
  }
  return {static_cast<std::uint64_t>(*first), static_cast<std::uint64_t>(*last - *first + 1)};
}

/// The whole range, or a sample of it without repeats, in rising order.
Rules numbered_rules(const ScanOptions& options, life::Neighbourhood neighbourhood) {
  const std::uint64_t rule_count = patterns::rule_count(neighbourhood);
  const Numbers range = options.range ? parse_range(*options.range, rule_count) : Numbers{0, rule_count};
  const std::uint64_t wanted = std::min(options.sample.value_or(range.count), range.count);
  if (wanted > max_rules) {
    throw BadInput("{} rules are more than the limit of {}; take a --sample", wanted, max_rules);
  }
  // Floyd's algorithm: one draw for each number that is kept.
  lab::Random random(options.soup.seed, ~std::uint64_t{0});
  std::set<std::uint64_t> offsets;
  for (std::uint64_t top = range.count - wanted; top < range.count; ++top) {
    if (!offsets.insert(random.next() % (top + 1)).second) offsets.insert(top);
  }
  Rules rules;
  for (const std::uint64_t offset : offsets)
    rules.push_back(patterns::numbered_rule(range.first + offset, neighbourhood));
  return rules;
}

/// Reads one rule from each line, or the first column of an earlier scan's CSV.
std::vector<std::pair<patterns::FileLine, std::string>> listed_rules(std::string_view text) {
  std::vector<std::pair<patterns::FileLine, std::string>> rules;
  patterns::FileLine line(text);
  std::string_view header = line.text();
  patterns::take_while(header, "\"");
  if (patterns::take_prefix(header, "rule") && patterns::has_any_of(header, ",;\t")) {
    line.advance();
    patterns::FieldPool pool;
    for (const patterns::Row& row : split_records(line, header[header.find_first_of(",;\t")], pool).rows) {
      if (!patterns::is_comment(row.line.text())) rules.emplace_back(row.line, row.at(0).text);
    }
    return rules;
  }
  for (; !line.done(); line.advance()) {
    const std::string_view rule = patterns::trim(line.text().substr(0, line.text().find('#')));
    if (!rule.empty()) rules.emplace_back(line, rule);
  }
  return rules;
}

void add_listed_rules(Rules& rules, const std::string& path, life::Neighbourhood neighbourhood) {
  std::string bytes = ledger::read_file(path, std::size_t{64} << 20);
  try {
    const std::string text = patterns::decode(std::move(bytes));
    for (const auto& [line, rule] : listed_rules(text)) {
      try {
        rules.push_back(patterns::parse_rule(rule, neighbourhood).rule);
      } catch (const BadInput& error) {
        line.fail("{}", error.what());
      }
    }
  } catch (const BadInput& error) {
    throw BadInput("{}: {}", patterns::source_name(path), error.what());
  }
}

Rules choose_rules(const ScanOptions& options) {
  const life::Neighbourhood neighbourhood = patterns::parse_neighbourhood(options.rule.neighbours);
  Rules rules =
      options.all || options.range || options.sample ? numbered_rules(options, neighbourhood) : Rules{};
  for (const std::string& text : options.named)
    rules.push_back(patterns::parse_rule(text, neighbourhood).rule);
  if (options.file) add_listed_rules(rules, *options.file, neighbourhood);
  if (rules.empty())
    throw BadInput("there are no rules to scan: name some, or use --range, --sample, --all or --rules");
  return rules;
}

std::vector<life::Board> make_soups(const ScanOptions& options) {
  const lab::Soups recipe = options.soup.soups(patterns::parse_size(options.size));
  if (options.soups * recipe.size.width * recipe.size.height > max_soup_cells) {
    throw BadInput("the soups together exceed the limit of {} cells", max_soup_cells);
  }
  std::vector<life::Board> soups;
  while (soups.size() < options.soups) soups.push_back(recipe.make(soups.size()));
  return soups;
}

std::string to_json(const lab::Census& census) {
  return ledger::dump({{"rule", patterns::spell(census.rule)},
                       {"number", patterns::rule_number(census.rule)},
                       {"died", census.died},
                       {"settled", census.settled},
                       {"active", census.active},
                       {"population_ratio", census.population_ratio},
                       {"mean_lifespan", census.mean_lifespan},
                       {"periods", census.periods},
                       {"ships", census.ships},
                       {"ship_speeds", census.ship_speeds}});
}

void scan(const ScanOptions& options) {
  const Rules rules = choose_rules(options);
  const std::vector<life::Board> soups = make_soups(options);
  const bool to_file = options.output && *options.output != "-";
  std::string text =
      options.json ? fmt::format(R"({{"soups":{},"rules":[)", soups.size()) : std::string(lab::census_header);

  // Scanning in blocks keeps the lines in order, and lets the reader of a pipe start early.
  constexpr std::size_t block = 1024;
  const lab::JobOptions job{.threads = options.threads};
  ledger::ProgressReport progress;
  for (std::size_t first = 0; first < rules.size(); first += block) {
    if (!progress) progress = show_progress("Scanning", "rules");
    std::vector<std::string> lines(std::min(block, rules.size() - first));
    const auto scan_rule = [&](std::uint64_t i, const lab::StepCallback& on_steps) {
      const lab::Census census = lab::take_census(soups, rules[first + i], options.limit, on_steps);
      lines[i] = options.json ? (first + i == 0 ? "" : ",") + to_json(census) : lab::to_csv(census);
    };
    job.run(lines.size(), scan_rule,
            [&](std::uint64_t finished) { progress(first + finished, rules.size()); });
    for (const std::string& line : lines) text += line;
    if (to_file) continue;
    if (output_is_terminal()) progress = nullptr;
    emit(std::exchange(text, {}));
  }
  if (options.json) text += "]}\n";
  write_output(options.output.value_or("-"), text);
}

}  // namespace

void add_scan_command(const Command& program) {
  const Command command =
      program.subcommand(lab_group, "scan", "Run the same soups under many rules, and write CSV",
                         "  lifeledger scan Life HighLife Seeds --soups 200\n"
                         "  lifeledger scan --sample 500 --neighbours 6\n"
                         "  lifeledger scan --all --output rules.csv");
  ScanOptions& options = command.runs(scan);
  command.flag("RULE", &options.named, "Rules to scan, in any spelling");
  const Flag all = command.flag("--all", &options.all, "Every rule of the neighbourhood");
  command.flag("--range FIRST-LAST", &options.range, "The rules with these numbers").excludes(all);
  command.flag("--sample N", &options.sample, "Scan N rules, drawn at random from the range or from all")
      .within(1, max_rules);
  command.flag("--rules FILE", &options.file,
               "A file with one rule on each line, or the CSV of an earlier scan");
  options.rule.declare_neighbours(command);
  command.flag("--soups N", &options.soups, "Soups for each rule").within(1, 1'000'000);
  command.flag("--size WxH", &options.size, "The torus");
  options.soup.declare(command);
  command
      .flag("--max-steps,--steps N", &options.limit,
            "Count a soup as active if it has not repeated by this generation")
      .within(1, lab::max_step_limit);
  declare_threads(command, options.threads);
  command.flag("--output OUTPUT", &options.output, "Write here, once the scan is complete");
  command.flag("--json", &options.json, "Write JSON instead of CSV");
}

}  // namespace client::cli
