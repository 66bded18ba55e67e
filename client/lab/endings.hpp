#pragma once

// The cycles of many boards at once. On 32x32, the ledger's usual size, each board gets a vector lane.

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

/// Gives for each start what `find_fate` would. Batches of a few hundred keep the lanes busy.
[[nodiscard]] std::vector<Ending> find_endings(std::span<const life::Board> starts, const life::Rule& rule,
                                               std::uint64_t limit, const StepCallback& on_steps = {});

}  // namespace client::lab
