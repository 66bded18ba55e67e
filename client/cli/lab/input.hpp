#pragma once

// The flags for rules, soups and patterns. Bad values throw `BadInput`.

#include <fmt/core.h>

#include <optional>
#include <string>

#include "client/cli/commands.hpp"
#include "client/lab/job_options.hpp"
#include "client/lab/soup.hpp"
#include "client/patterns/layout.hpp"
#include "client/patterns/place.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/rules.hpp"

namespace client::cli {

struct RuleFlags {
  std::optional<std::string> rule;
  std::string neighbours = "8";

  void declare(const Command& command) {
    command.flag("--rule RULE", &rule, "Any spelling, name or number: B36/S23, HighLife, 224");
    declare_neighbours(command);
  }

  void declare_neighbours(const Command& command) {
    command.flag("--neighbours N", &neighbours, "The neighbourhood of a rule's number: 4, 6, 8, 12 or 24");
  }

  [[nodiscard]] std::optional<patterns::RuleText> parse() const {
    const life::Neighbourhood unmarked = patterns::parse_neighbourhood(neighbours);
    return rule ? std::optional(patterns::parse_rule(*rule, unmarked)) : std::nullopt;
  }

  /// Returns the given rule, or else `otherwise`. Throws if a game on the ledger cannot have that rule.
  [[nodiscard]] life::Rule for_ledger(const life::Rule& otherwise = {}) const {
    const auto given = parse();
    const life::Rule chosen = given ? given->rule : otherwise;
    if (chosen.suits_ledger()) return chosen;
    throw BadInput("the ledger has rules of 4, 6 or 8 neighbours, and {} has {}", patterns::spell(chosen),
                   chosen.neighbours());
  }
};

struct SoupFlags {
  double density = 0.5;
  std::optional<std::string> patch;
  std::uint64_t seed = 1;

  void declare(const Command& command, const std::string& seed_help = "The same seed gives the same soups") {
    command.flag("--density P", &density, "The fraction of a soup's cells that are alive, from 0 to 1");
    command.flag("--patch WxH", &patch, "Fill only an area of this size, in the middle of the board");
    command.flag("--seed N", &seed, seed_help);
  }

  [[nodiscard]] lab::Soups soups(life::Size size) const {
    if (density < 0 || density > 1) throw BadInput("--density is {}; it must be from 0 to 1", density);
    const life::Size filled = patch ? patterns::parse_size(*patch) : size;
    if (filled.width > size.width || filled.height > size.height) {
      throw BadInput("the patch is {}x{}, which does not fit the {}x{} board", filled.width, filled.height,
                     size.width, size.height);
    }
    return {size, filled, density, seed};
  }
};

/// Prints how the pattern was interpreted, and any warnings, on standard error.
inline void print_reading(const patterns::Pattern& pattern, const std::string& source) {
  const std::string name = patterns::source_name(source);
  note(fmt::format("Read {} as {}.", name, pattern.read_as));
  for (const std::string& warning : pattern.warnings) note(fmt::format("Warning: {}: {}.", name, warning));
}

/// How to read a pattern file. `load` reads one and tells the user how it was interpreted.
struct ReadingFlags {
  std::optional<std::string> layout;
  std::uint64_t skip_lines = 0;

  void declare(const Command& command) {
    command.flag("--as LAYOUT", &layout,
                 fmt::format("How to read an ambiguous table: {}", patterns::layout_names));
    command.flag("--skip-lines N", &skip_lines, "Leave out the first N lines of the file, such as its size");
  }

  [[nodiscard]] bool is_given() const { return layout || skip_lines > 0; }

  [[nodiscard]] patterns::Choices parse(bool has_own_rule) const {
    return {patterns::parse_layout(layout.value_or("")), skip_lines, has_own_rule};
  }

  [[nodiscard]] patterns::Pattern load(const std::string& path, bool has_own_rule) const {
    patterns::Pattern pattern = patterns::load_pattern(path, parse(has_own_rule));
    print_reading(pattern, path);
    return pattern;
  }
};

struct PlacementFlags {
  std::optional<std::string> at;
  std::optional<std::string> rotate;
  std::optional<std::string> flip;

  void declare(const Command& command) {
    command.flag("--at ROW,COL", &at, "Put the top left of the pattern's live cells here, not in the middle");
    command.flag("--rotate DEGREES", &rotate, "Turn the pattern clockwise by 90, 180 or 270");
    command.flag("--flip WAY", &flip, "Mirror the pattern before turning it: horizontal or vertical");
  }

  [[nodiscard]] bool is_given() const { return at || rotate || flip; }

  /// `source` is the pattern's path, for messages.
  [[nodiscard]] life::Board place(patterns::Pattern pattern, std::optional<life::Size> size,
                                  const std::string& source) const {
    patterns::Placement placement{.size = size};
    if (at) placement.at = patterns::parse_row_and_column(*at);
    if (rotate) placement.quarter_turns = patterns::parse_rotation(*rotate);
    if (flip) placement.flip = patterns::parse_flip(*flip);
    try {
      return patterns::place(std::move(pattern), placement);
    } catch (const BadInput& error) {
      throw BadInput("{}: {}", patterns::source_name(source), error.what());
    }
  }
};

inline void declare_threads(const Command& command, std::uint64_t& threads) {
  command.flag("--threads N", &threads, "How many threads to use (default: one for each processor)")
      .within(1, 1024);
}
}  // namespace client::cli
