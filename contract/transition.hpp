#pragma once

// The rules of the game. Pure: the same state and calls give the same result on every machine.

#include <span>

#include "contract/refusal.hpp"
#include "contract/state.hpp"

namespace contract {

/// The two games that exist from the start.
[[nodiscard]] std::map<GameId, Game> genesis_games(int dim);

[[nodiscard]] constexpr std::uint64_t first_generation(GameId game) {
  return game == GameId::infinite ? 1 : 0;
}

[[nodiscard]] Hash hash_of(const life::Board& board);

/// Runs the calls in order. A refusal names the first call that cannot be made, and nothing has changed.
[[nodiscard]] Result<Changes> execute(const StateView& state, const Account& sender,
                                      std::span<const Call> calls);

}  // namespace contract
