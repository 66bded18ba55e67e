#pragma once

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

/// A list of keys, ordered by highest score, and then by lowest key.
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

  [[nodiscard]] std::uint64_t id() const { return rule << 4 | static_cast<std::uint64_t>(by); }
};

struct Place {
  std::uint64_t score = limits::max_number;
  std::uint64_t key = 0;

  /// Stored instead of the score, so that an ascending index has the ranking's order.
  [[nodiscard]] std::uint64_t shortfall() const { return limits::max_number - score; }
  [[nodiscard]] bool is_ahead_of(const Place& other) const {
    return std::pair(shortfall(), key) < std::pair(other.shortfall(), other.key);
  }
};

}  // namespace node
