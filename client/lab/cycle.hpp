#pragma once

// A torus has finitely many boards, so every start ends in a cycle.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

struct Cycle {
  /// The first generation that comes back.
  std::uint64_t lifespan = 0;
  std::uint64_t period = 0;
  bool operator==(const Cycle&) const = default;
};

/// Small enough to double.
inline constexpr std::uint64_t max_step_limit = std::uint64_t{1} << 53;

struct Fate {
  /// None if no board has come back by the generation at the limit.
  std::optional<Cycle> cycle;
  /// At the lifespan, or else at the limit.
  life::Board board;
  std::uint64_t peak_population = 0;
  /// The first generation with that population.
  std::uint64_t peak_generation = 0;
};

/// Told now and then how many generations have been stepped. It may throw to end the work.
using StepCallback = std::function<void(std::uint64_t steps)>;

/// Compares whole boards, never hashes, and holds a few at a time however long the cycle is.
[[nodiscard]] Fate find_fate(const life::Board& start, const life::Rule& rule, std::uint64_t limit,
                             const StepCallback& on_steps = {});

/// Brent's method keeps one earlier board and waits for it to return, taking a later one at the generations
/// given here. They double, and the last is the limit: if a board has come back by then, that one is in the
/// cycle, and returns by twice the limit.
[[nodiscard]] constexpr std::uint64_t next_snapshot_at(std::uint64_t snapshot_at, std::uint64_t limit) {
  constexpr std::uint64_t first = 128;
  return snapshot_at == limit ? 2 * limit : std::min(limit, std::max(first, 2 * snapshot_at));
}

}  // namespace client::lab
