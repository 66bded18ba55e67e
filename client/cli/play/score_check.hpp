#pragma once

// Checks what a node says about a Creator game against its signed log.

#include "client/api/generations.hpp"
#include "client/lab/outlook.hpp"

namespace client::cli {

/// A Creator game's start, as the signed log records it.
struct FoundStart {
  std::uint64_t game = 0;
  std::uint64_t found = 0;
  life::Rule rule;
  life::Board board;
};

/// `first` is the game's generation 0.
[[nodiscard]] FoundStart found_start(Session& session, const Generation& first);

/// Why the node's JSON of the game, or of its `standing` in the rankings, is false, if it is. `outlook` is
/// the start's fate at the contest's limit. An unreported copy cannot be detected here.
[[nodiscard]] std::optional<std::string> score_error(Session& session, const FoundStart& start,
                                                     const lab::FateReport& outlook, const Json& game,
                                                     const Json& standing);

}  // namespace client::cli
