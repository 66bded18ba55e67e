#pragma once

#include <algorithm>
#include <span>

#include "ledger/format/vocabulary.hpp"

namespace ledger {

/// The calls of a transaction that a node's pace limits. This is not a consensus rule.
struct PacedCalls {
  /// How many cells an address may give life to in one pace.
  static constexpr std::size_t max_cells = 63;

  explicit PacedCalls(std::span<const Call> calls)
      : evolves(std::ranges::count(calls, Call(contract::Evolve{GameId::infinite}))),
        cells(std::ranges::count_if(
            calls, [](const Call& call) { return std::holds_alternative<contract::GiveLife>(call); })) {}

  [[nodiscard]] bool any() const { return evolves > 0 || cells > 0; }
  /// If not, no wait gets the transaction past a pace.
  [[nodiscard]] bool fit_in_one_pace() const { return evolves <= 1 && cells <= max_cells; }

  std::size_t evolves;
  std::size_t cells;
};

}  // namespace ledger
