#pragma once

#include "node/core/context.hpp"
#include "node/score/scores.hpp"

namespace node {

/// Updates the scores from the log in the background, so that commits do not wait for it.
///
/// A game's fate is searched for in stages, each ten times as many generations as the last. Adding new games,
/// totalling players' moves and each stage take turns in short time slices, so that none can starve another.
[[nodiscard]] std::unique_ptr<BackgroundWork> start_scorer(Context& node, const fs::path& file,
                                                           Scores& scores);

}  // namespace node
