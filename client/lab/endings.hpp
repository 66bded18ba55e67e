#pragma once

// Finds the cycles of many boards at once. 32x32 boards, the default size, are stepped in parallel lanes.

#include <optional>
#include <span>
#include <vector>

#include "client/lab/cycle.hpp"

namespace client::lab {

/// A `Fate` without its peak, which the lanes do not count.
struct Ending {
  std::optional<Cycle> cycle;
  /// At the lifespan, or else at the limit.
  life::Board board;
};

/// Returns the same cycles as `find_fate`. Batches of a few hundred starts keep the lanes busy.
[[nodiscard]] std::vector<Ending> find_endings(std::span<const life::Board> starts, const life::Rule& rule,
                                               std::uint64_t limit, const StepCallback& on_steps = {});

}  // namespace client::lab
