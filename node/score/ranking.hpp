#pragma once

#include "node/core/vocabulary.hpp"

namespace node {

/// A rule of the ledger as one number, and back.
[[nodiscard]] constexpr std::uint64_t rule_key(const life::Rule& rule) {
  return static_cast<std::uint64_t>(rule.neighbours()) << 18 | rule.survival << 9 | rule.birth;
}
[[nodiscard]] constexpr life::Rule rule_with_key(std::uint64_t key) {
  return {static_cast<std::uint32_t>(key & 511), static_cast<std::uint32_t>(key >> 9 & 511),
          static_cast<life::Neighbourhood>(key >> 18)};
}

/// A list of keys by their scores: the highest score first, and of equals the lowest key.
struct Ranking {
  /// These numbers are stored.
  enum class By {
    // One rule's games. Only the first has copies.
    newest,
    lifespan,
    period,
    generations,
    unsettled,
    /// Each player's longest-lived.
    best,
    // Players, whose key is the first entry that scored for them.
    steps,
    lives,
    // Rules, by their games.
    games
  };

  By by = By::newest;
  std::uint64_t rule = 0;

  [[nodiscard]] std::uint64_t id() const { return rule << 4 | static_cast<std::uint64_t>(by); }
};

struct Place {
  std::uint64_t score = limits::max_number;
  std::uint64_t key = 0;

  /// What is stored in place of the score, so that one ascending key has the ranking's order.
  [[nodiscard]] std::uint64_t shortfall() const { return limits::max_number - score; }
  [[nodiscard]] bool is_ahead_of(const Place& other) const {
    return std::pair(shortfall(), key) < std::pair(other.shortfall(), other.key);
  }
};

}  // namespace node
