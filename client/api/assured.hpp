#pragma once

// A node's answers, held against its sealed state. One that neither a proof nor the entries since the seal
// can account for is `Distrust`.

#include <nlohmann/json.hpp>

#include "client/api/sealed_state.hpp"

namespace client {

struct AssuredAccount {
  Json json;
  std::vector<TokenId> lowest_unused;
  /// What the seal holds.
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
/// Without a number, the newest.
[[nodiscard]] AssuredGeneration assured_generation(SealedState& state, GameId game,
                                                   std::optional<std::uint64_t> number);
/// `path` is that of a list of games.
[[nodiscard]] std::vector<AssuredGame> assured_games(SealedState& state, const std::string& path,
                                                     std::uint64_t count);

}  // namespace client
