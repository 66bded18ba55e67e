#pragma once

// All that nodes must agree on, to agree on what may come next.

#include <cstdint>
#include <map>
#include <optional>

#include "contract/calls.hpp"
#include "contract/life/board.hpp"

namespace contract {

/// Fixed by a ledger's genesis.
struct Parameters {
  int dim = 32;
  std::uint64_t spawn_cost = 10;
  bool operator==(const Parameters&) const = default;
};

/// An account's numbers. All are 0 for one that no log has met.
struct Holdings {
  std::uint64_t nonce = 0;
  std::uint64_t credits = 0;
  std::uint64_t tokens = 0;
  std::uint64_t unused_tokens = 0;
  std::uint64_t games = 0;
  bool operator==(const Holdings&) const = default;
};

struct Game {
  life::Rule rule;
  std::uint64_t generation = 0;
  life::Board board;
  /// Who spawned it. The genesis's games are nobody's.
  std::optional<Account> owner;
  bool operator==(const Game&) const = default;
};

struct Token {
  Account owner;
  bool used = false;
  bool operator==(const Token&) const = default;
};

class StateView {
 public:
  virtual ~StateView() = default;

  [[nodiscard]] virtual Parameters parameters() const = 0;
  [[nodiscard]] virtual Holdings holdings(const Account& account) const = 0;
  [[nodiscard]] virtual std::optional<Game> game(GameId id) const = 0;
  [[nodiscard]] virtual std::optional<Token> token(TokenId id) const = 0;
  /// The Creator game whose generation 0 has this hash.
  [[nodiscard]] virtual std::optional<GameId> game_started_from(const Hash& board_hash) const = 0;
  [[nodiscard]] virtual std::uint64_t creator_game_count() const = 0;
};

/// The new value of everything that changed. Nothing is ever removed.
struct Diff {
  std::map<Account, Holdings> accounts;
  std::map<GameId, Game> games;
  std::map<TokenId, Token> tokens;
  /// One for each new Creator game.
  std::map<Hash, GameId> starts;
  bool operator==(const Diff&) const = default;
};

}  // namespace contract
