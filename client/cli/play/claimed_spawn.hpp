#pragma once

// The parts of `spawn` that keep a start from the node until it is claimed.

#include "client/cli/play/appraisal.hpp"
#include "client/cli/play/mover.hpp"

namespace client::cli {

/// The events of a spawn, worked out without showing it to the node. So it cannot tell if the rows are taken.
[[nodiscard]] OrProblem<std::vector<Event>> simulate_privately(Mover& mover, const Candidate& candidate);

/// Claims the start, spawns it, and prints the result. `confirm_copy` runs after a warning that the start is
/// a copy, and may throw `Refused`. An error says whether there is a claim, and where its proof is.
void spawn_with_claim(Mover& mover, const Candidate& candidate, bool json,
                      const std::function<void()>& confirm_copy);

}  // namespace client::cli
