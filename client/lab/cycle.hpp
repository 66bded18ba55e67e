#pragma once

// Finds the cycle in which a start ends. There always is one, since a torus has finitely many boards.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

struct Cycle {
  /// The first generation whose board occurs again.
  std::uint64_t lifespan = 0;
  std::uint64_t period = 0;
  bool operator==(const Cycle&) const = default;
};

/// Twice this must not overflow.
inline constexpr std::uint64_t max_step_limit = std::uint64_t{1} << 53;

struct Fate {
  /// `nullopt` if no board has repeated by the limit.
  std::optional<Cycle> cycle;
  /// At the lifespan, or else at the limit.
  life::Board board;
  std::uint64_t peak_population = 0;
  /// The first generation with that population.
  std::uint64_t peak_generation = 0;
};

/// Called periodically with the number of generations stepped so far. It may throw to cancel the work.
using StepCallback = std::function<void(std::uint64_t steps)>;

/// Compares whole boards rather than hashes, and keeps only a few in memory however long the cycle is.
[[nodiscard]] Fate find_fate(const life::Board& start, const life::Rule& rule, std::uint64_t limit,
                             const StepCallback& on_steps = {});

/// A `Fate` without its peak, which the lanes do not count.
struct Outcome {
  std::optional<Cycle> cycle;
  /// At the lifespan, or else at the limit.
  life::Board board;
};

/// Returns the same cycles as `find_fate`. Batches of a few hundred starts keep the lanes busy.
[[nodiscard]] std::vector<Outcome> find_outcomes(std::span<const life::Board> starts, const life::Rule& rule,
                                                 std::uint64_t limit, const StepCallback& on_steps = {});

/// Brent's method takes a snapshot of the board and waits for it to recur. This returns the generation of the
/// next snapshot. The generations double, and the last is the limit: if any board has repeated by then, that
/// snapshot is in the cycle and recurs by twice the limit.
[[nodiscard]] constexpr std::uint64_t next_snapshot_at(std::uint64_t snapshot_at, std::uint64_t limit) {
  constexpr std::uint64_t first = 128;
  return snapshot_at == limit ? 2 * limit : std::min(limit, std::max(first, 2 * snapshot_at));
}

}  // namespace client::lab
