#pragma once

// Reads from a node, and checks its answers against proofs of its sealed state. An answer that differs from
// the proof throws `Distrust`, unless the entries since the seal can explain the difference.

#include <nlohmann/json.hpp>

#include "client/api/sealed_state.hpp"

namespace client {

struct AssuredAccount {
  Json json;
  std::vector<TokenId> lowest_unused;
  /// The account's balances at the seal.
  contract::Holdings sealed;
  Assurance assurance;
};

struct AssuredGeneration {
  Generation generation;
  Assurance assurance;
};

struct AssuredGame {
  Json json;
  Assurance assurance;
};

[[nodiscard]] AssuredAccount assured_account(SealedState& state, const Account& account,
                                             std::uint64_t tokens);
/// Without a number, reads the newest generation.
[[nodiscard]] AssuredGeneration assured_generation(SealedState& state, GameId game,
                                                   std::optional<std::uint64_t> number);
/// `path` is a route that returns a list of games.
[[nodiscard]] std::vector<AssuredGame> assured_games(SealedState& state, const std::string& path,
                                                     std::uint64_t count);

}  // namespace client
