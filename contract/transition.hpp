#pragma once

// The rules of the game. Pure: the same state, transaction and place give the same result on every machine.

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
  /// For a claimed spawn, the index of its claim's entry.
  std::optional<std::uint64_t> claimed;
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

/// Where a transaction is logged, or would be.
struct Place {
  std::uint64_t index = 0;
  std::uint64_t time_ms = 0;
};

/// Checks the signer, the nonce and the expiry, and runs the calls in order. If any call is refused, so is
/// the whole transaction. Requires a valid signature for this ledger.
[[nodiscard]] Result<Changes> transition(const StateView& state, const Transaction& transaction,
                                         const Place& place);

/// The key's role in the account at that time. Refuses with `bad_signer` if it has none.
[[nodiscard]] Result<KeyRole> role_of(const StateView& state, const Account& account, const PublicKey& key,
                                      std::uint64_t time_ms);
/// Refuses with `not_allowed` unless a signer with that role may make the call.
[[nodiscard]] Result<void> check_permission(const Call& call, const PublicKey& signer, KeyRole role);
[[nodiscard]] Result<void> check_expiry(const Transaction& transaction, std::uint64_t time_ms);

/// The whole state of a new ledger: two games.
[[nodiscard]] Diff genesis_state(int dim);

[[nodiscard]] constexpr std::uint64_t first_generation(GameId game) {
  return game == GameId::infinite ? 1 : 0;
}

}  // namespace contract
