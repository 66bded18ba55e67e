#pragma once

#include "client/lab/contest.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Packs a Life rule into one number, and unpacks it.
[[nodiscard]] constexpr std::uint64_t rule_key(const life::Rule& rule) {
  return static_cast<std::uint64_t>(rule.neighbours()) << 18 | rule.survival << 9 | rule.birth;
}
[[nodiscard]] constexpr life::Rule rule_with_key(std::uint64_t key) {
  return {static_cast<std::uint32_t>(key & 511), static_cast<std::uint32_t>(key >> 9 & 511),
          static_cast<life::Neighbourhood>(key >> 18)};
}

/// A class is named by the most cells that its starts may have. Every game is in this one.
inline constexpr std::uint64_t open_class = std::uint64_t{limits::max_dim} * limits::max_dim;

/// The classes of a start with that many cells. The open class is last.
[[nodiscard]] inline std::vector<std::uint64_t> classes_of(std::uint64_t cells) {
  std::vector<std::uint64_t> classes;
  std::ranges::copy_if(client::lab::class_max_cells, std::back_inserter(classes),
                       [&](std::uint64_t max_cells) { return cells <= max_cells; });
  classes.push_back(open_class);
  return classes;
}

/// A game's position in the order of finding.
struct FindingOrder {
  std::uint64_t found = 0;
  std::uint64_t game = 0;
  auto operator<=>(const FindingOrder&) const = default;
};

/// A list of keys, ordered by highest score, then by order of finding if they are games, and then by key.
struct Ranking {
  /// These numbers are stored.
  enum class By {
    // Rankings of one rule's games. Only `newest` includes copies.
    newest,
    lifespan,
    period,
    generations,
    unsettled,
    /// Each player's longest-lived game.
    best,
    // Rankings of players. A player's key is the index of the first entry that scored for them.
    steps,
    lives,
    // The ranking of rules, by their number of games.
    games
  };

  By by = By::newest;
  std::uint64_t rule = 0;
  std::uint64_t max_cells = open_class;

  [[nodiscard]] bool lists_games() const { return by <= By::best; }
  [[nodiscard]] std::uint64_t id() const {
    return (open_class - max_cells) << 32 | rule << 4 | static_cast<std::uint64_t>(by);
  }
};

struct Place {
  std::uint64_t score = limits::max_number;
  std::uint64_t key = 0;
  /// It is 0 unless the key is a game.
  std::uint64_t found = 0;

  /// Stored instead of the score, so that an ascending index has the ranking's order.
  [[nodiscard]] std::uint64_t shortfall() const { return limits::max_number - score; }
  bool operator==(const Place&) const = default;
};

}  // namespace node
