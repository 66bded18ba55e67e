#include "client/cli/lab/input.hpp"

#include <fmt/core.h>

#include "client/patterns/read.hpp"

namespace client::cli {

void RuleFlags::declare(const Command& command) {
  command.flag("--rule RULE", &rule, "Any spelling, name or number: B36/S23, HighLife, 224");
  declare_neighbours(command);
}

void RuleFlags::declare_neighbours(const Command& command) {
  command.flag("--neighbours N", &neighbours, "The neighbourhood of a rule's number: 4, 6, 8, 12 or 24");
}

std::optional<patterns::RuleText> RuleFlags::parse() const {
  const life::Neighbourhood unmarked = patterns::parse_neighbourhood(neighbours);
  return rule ? std::optional(patterns::parse_rule(*rule, unmarked)) : std::nullopt;
}

life::Rule RuleFlags::for_ledger(const life::Rule& otherwise) const {
  const auto given = parse();
  const life::Rule chosen = given ? given->rule : otherwise;
  if (chosen.suits_ledger()) return chosen;
  throw BadInput(fmt::format("the ledger has rules of 4, 6 or 8 neighbours, and {} has {}",
                             patterns::spell(chosen), chosen.neighbours()));
}

void SoupFlags::declare(const Command& command, const std::string& seed_help) {
  command.flag("--density P", &density, "The fraction of a soup's cells that are alive, from 0 to 1");
  command.flag("--patch WxH", &patch, "Fill only an area of this size, in the middle of the board");
  command.flag("--seed N", &seed, seed_help);
}

lab::Soups SoupFlags::soups(life::Size size) const {
  if (density < 0 || density > 1)
    throw BadInput(fmt::format("--density is {}; it must be from 0 to 1", density));
  const life::Size filled = patch ? patterns::parse_size(*patch) : size;
  if (filled.width > size.width || filled.height > size.height) {
    throw BadInput(fmt::format("the patch is {}x{}, which does not fit the {}x{} board", filled.width,
                               filled.height, size.width, size.height));
  }
  return {size, filled, density, seed};
}

void LayoutFlag::declare(const Command& command) {
  command.flag("--as LAYOUT", &layout,
               fmt::format("How to read an ambiguous table: {}", patterns::layout_names));
}

patterns::Layout LayoutFlag::parse() const { return patterns::parse_layout(layout.value_or("")); }

patterns::Pattern LayoutFlag::load(const std::string& path) const {
  patterns::Pattern pattern = patterns::load_pattern(path, parse());
  print_reading(pattern, path);
  return pattern;
}

void print_reading(const patterns::Pattern& pattern, const std::string& source) {
  const std::string name = patterns::source_name(source);
  note(fmt::format("Read {} as {}.", name, pattern.read_as));
  for (const std::string& warning : pattern.warnings) note(fmt::format("Warning: {}: {}.", name, warning));
}

void PlacementFlags::declare(const Command& command) {
  command.flag("--at ROW,COL", &at, "Put the top left of the pattern's live cells here, not in the middle");
  command.flag("--rotate DEGREES", &rotate, "Turn the pattern clockwise by 90, 180 or 270");
  command.flag("--flip WAY", &flip, "Mirror the pattern before turning it: horizontal or vertical");
}

life::Board PlacementFlags::place(patterns::Pattern pattern, std::optional<life::Size> size,
                                  const std::string& source) const {
  patterns::Placement placement{.size = size};
  if (at) placement.at = patterns::parse_row_and_column(*at);
  if (rotate) placement.quarter_turns = patterns::parse_rotation(*rotate);
  if (flip) placement.flip = patterns::parse_flip(*flip);
  try {
    return patterns::place(std::move(pattern), placement);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", patterns::source_name(source), error.what()));
  }
}

void StartFlags::declare(const Command& command) {
  const Flag from_file =
      command.flag("FILE", &file, "A pattern in any format, - for standard input, or an apgcode");
  command.flag("--size WxH", &size,
               "The torus (default: the file's, else 32x32, else the pattern with a margin)");
  layout.declare(command);
  rule.declare(command);
  placement.declare(command);
  command.flag("--random", &random, "Start from a seeded soup").excludes(from_file);
  soup.declare(command);
  command.refuse_unless(
      {"--density", "--patch", "--seed"}, [this] { return random; }, "it applies only to --random");
  command.refuse_unless({"--as"}, [this] { return !random; }, "--random reads no file");
}

Start StartFlags::load() const {
  if (!file && !random) throw BadInput("give a pattern FILE, - for standard input, or --random for a soup");
  if (random)
    return {soup.soups(torus().value_or(lab::Soups{}.size)).make(0),
            rule.parse().value_or(patterns::RuleText{}).rule};
  return from(layout.load(*file), *file);
}

Start StartFlags::from(patterns::Pattern pattern, const std::string& source) const {
  const auto asked = rule.parse();
  const life::Rule chosen = asked ? asked->rule : pattern.rule.value_or(life::Rule{});
  const std::optional<life::Size> asked_torus = torus();
  const bool is_named = asked_torus || pattern.torus;
  const int side = std::max(pattern.size().width, pattern.size().height);
  life::Board board = placement.place(std::move(pattern), asked_torus, source);
  const bool is_tight_fit = !is_named && board.size() == patterns::usual_size && 2 * side > board.width();
  return {std::move(board), chosen, is_tight_fit};
}

std::optional<life::Size> StartFlags::torus() const {
  const auto asked = rule.parse();
  if (size) return patterns::parse_size(*size);
  return asked ? asked->torus : std::nullopt;
}

void declare_threads(const Command& command, std::uint64_t& threads) {
  command.flag("--threads N", &threads, "How many threads to use (default: one for each processor)")
      .within(1, 1024);
}

}  // namespace client::cli
