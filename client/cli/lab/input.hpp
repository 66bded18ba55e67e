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
  /// What they say, or else `otherwise`. Refuses a rule that no game can have.
  [[nodiscard]] life::Rule for_ledger(const life::Rule& otherwise = {}) const;
};

struct SoupFlags {
  double density = 0.5;
  std::optional<std::string> patch;
  std::uint64_t seed = 1;

  void declare(const Command& command, const std::string& seed_help = "The same seed gives the same soups");
  [[nodiscard]] lab::Soups soups(life::Size size) const;
};

/// Reads a pattern, and tells the user how.
struct LayoutFlag {
  std::optional<std::string> layout;

  void declare(const Command& command);
  [[nodiscard]] patterns::Layout parse() const;
  [[nodiscard]] patterns::Pattern load(const std::string& path) const;
};

/// On standard error, with any warnings.
void tell_reading(const patterns::Pattern& pattern, const std::string& source);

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
  /// Neither a flag nor the file named the torus, and the pattern spans over half of it.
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
  /// With that in the place of the file.
  [[nodiscard]] Start from(patterns::Pattern pattern, const std::string& source) const;
  /// What `--size` or `--rule` asks for.
  [[nodiscard]] std::optional<life::Size> torus() const;
};

void declare_threads(const Command& command, std::uint64_t& threads);
}  // namespace client::cli
