#pragma once

// The rules of the game. Pure: the same state, transaction and time give the same result on every machine.

#include <vector>

#include "contract/refusal.hpp"
#include "contract/state_view.hpp"
#include "contract/transaction.hpp"

namespace contract {

/// What an entry records about a call that changed a board.
struct Event {
  using Kind = EventKind;

  Kind kind = Kind::evolved;
  GameId game = GameId::infinite;
  std::uint64_t generation = 0;
  Hash board_hash;
  bool operator==(const Event&) const = default;
};

/// An event, with the details that the store needs and the entry does not record.
struct Effect {
  Event event;
  /// The game's board after the call.
  life::Board board;
  /// The call, if the event is `revived`.
  GiveLife revival;
};

struct Changes {
  Diff diff;
  /// In call order.
  std::vector<Effect> effects;

  [[nodiscard]] std::vector<Event> events() const {
    std::vector<Event> events;
    events.reserve(effects.size());
    for (const Effect& effect : effects) events.push_back(effect.event);
    return events;
  }
};

/// Checks the nonce, checks the expiry against `time_ms`, and runs the calls in order. If any call is
/// refused, so is the whole transaction.
/// Requires the sender to have signed the transaction for this ledger.
[[nodiscard]] Result<Changes> transition(const StateView& state, const Transaction& transaction,
                                         std::uint64_t time_ms);

[[nodiscard]] Result<void> check_expiry(const Transaction& transaction, std::uint64_t time_ms);

/// The whole state of a new ledger: two games.
[[nodiscard]] Diff genesis_state(int dim);

[[nodiscard]] constexpr std::uint64_t first_generation(GameId game) {
  return game == GameId::infinite ? 1 : 0;
}

}  // namespace contract
