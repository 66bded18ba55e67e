#pragma once

// What a call does to the numbers of accounts. The transition applies it, and so does a client that checks a
// statement without the rest of the state.

#include "contract/state.hpp"

namespace contract {

/// Credits or a token that go from the sender to another account.
struct Transfer {
  Account to;
  std::uint64_t credits = 0;
  /// Whether it is used is known only from the state, so the transition moves `unused_tokens` itself.
  std::optional<TokenId> token;

  void add_to(Holdings& recipient) const {
    recipient.credits += credits;
    recipient.tokens += token ? 1 : 0;
  }
  void take_from(Holdings& sender) const {
    sender.credits -= credits;
    sender.tokens -= token ? 1 : 0;
  }
  bool operator==(const Transfer&) const = default;
};

struct BalanceEffect {
  std::uint64_t credits_earned = 0;
  std::uint64_t tokens_minted = 0;
  std::uint64_t tokens_used = 0;
  std::uint64_t games_spawned = 0;
  std::optional<Transfer> transfer;

  void apply_to(Holdings& sender, const Parameters& parameters) const {
    sender.credits += credits_earned - games_spawned * parameters.spawn_cost;
    sender.tokens += tokens_minted;
    sender.unused_tokens += tokens_minted - tokens_used;
    sender.games += games_spawned;
    if (transfer) transfer->take_from(sender);
  }
  bool operator==(const BalanceEffect&) const = default;
};

}  // namespace contract
