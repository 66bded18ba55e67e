#pragma once

// Tells the player how a start would rank. It is only advice, so a node that fails here stops nothing.

#include "client/api/session.hpp"

namespace client::cli {

/// A start that may be spawned, with its lifespan if it settles.
struct Candidate {
  life::Rule rule;
  life::Board start;
  std::optional<std::uint64_t> lifespan;
  /// That of the claim file from which it was read.
  std::optional<ledger::Salt> salt;

  /// The call that spawns it without a claim.
  [[nodiscard]] Call open_spawn() const { return contract::Spawn{rule, contract::rows_of(start)}; }
};

/// Shows the node only the rule and the lifespan, and so cannot tell whether the start is a copy.
void note_rank_of_lifespan(Session& session, const Candidate& candidate);

/// Shows the node the start. Games that were found after the entry `found` do not count. If a game has
/// exactly these rows and `will_be_refused` returns true, it says nothing. Returns false after a warning that
/// the start is a copy.
[[nodiscard]] bool appraise(Session& session, const Candidate& candidate, std::optional<std::uint64_t> found,
                            const std::function<bool()>& will_be_refused);

}  // namespace client::cli
