#pragma once

// The flags that say which board a command starts from. Bad values throw `BadInput`.

#include <optional>
#include <string>

#include "client/cli/commands.hpp"
#include "client/lab/job_options.hpp"
#include "client/lab/soup.hpp"
#include "client/patterns/layout.hpp"
#include "client/patterns/place.hpp"
#include "client/patterns/rules.hpp"

namespace client::cli {

struct RuleFlags {
  std::optional<std::string> rule;
  std::string neighbours = "8";

  void declare(const Command& command);
  void declare_neighbours(const Command& command);
  [[nodiscard]] std::optional<patterns::RuleText> parse() const;
  /// Returns the given rule, or else `otherwise`. Throws if a game on the ledger cannot have that rule.
  [[nodiscard]] life::Rule for_ledger(const life::Rule& otherwise = {}) const;
};

struct SoupFlags {
  double density = 0.5;
  std::optional<std::string> patch;
  std::uint64_t seed = 1;

  void declare(const Command& command, const std::string& seed_help = "The same seed gives the same soups");
  [[nodiscard]] lab::Soups soups(life::Size size) const;
};

/// The `--as` flag. `load` reads a pattern and tells the user how it was interpreted.
struct LayoutFlag {
  std::optional<std::string> layout;

  void declare(const Command& command);
  [[nodiscard]] patterns::Layout parse() const;
  [[nodiscard]] patterns::Pattern load(const std::string& path) const;
};

/// Prints how the pattern was interpreted, and any warnings, on standard error.
void print_reading(const patterns::Pattern& pattern, const std::string& source);

struct PlacementFlags {
  std::optional<std::string> at;
  std::optional<std::string> rotate;
  std::optional<std::string> flip;

  void declare(const Command& command);
  [[nodiscard]] bool is_given() const { return at || rotate || flip; }
  /// `source` is the pattern's path, for messages.
  [[nodiscard]] life::Board place(patterns::Pattern pattern, std::optional<life::Size> size,
                                  const std::string& source) const;
};

struct Start {
  life::Board board;
  life::Rule rule;
  /// True if the torus is the default one, and the pattern spans more than half of it.
  bool is_tight_fit = false;
};

/// A pattern file or a soup, on a board, with a rule.
struct StartFlags {
  std::optional<std::string> file;
  bool random = false;
  std::optional<std::string> size;
  LayoutFlag layout;
  RuleFlags rule;
  SoupFlags soup;
  PlacementFlags placement;

  void declare(const Command& command);
  [[nodiscard]] Start load() const;
  /// Like `load`, but for a pattern that has already been read.
  [[nodiscard]] Start from(patterns::Pattern pattern, const std::string& source) const;
  /// The size given by `--size` or `--rule`, if any.
  [[nodiscard]] std::optional<life::Size> torus() const;
};

void declare_threads(const Command& command, std::uint64_t& threads);
}  // namespace client::cli
