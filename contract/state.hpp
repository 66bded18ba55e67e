#pragma once

// What the contract reads, and what it gives back.

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "contract/life/board.hpp"
#include "contract/transaction.hpp"

namespace contract {

/// Fixed by a ledger's genesis.
struct Parameters {
  int dim = 32;
  std::uint64_t spawn_cost = 10;
  bool operator==(const Parameters&) const = default;
};

struct Game {
  life::Rule rule;
  std::uint64_t generation = 0;
  life::Board board;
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
  [[nodiscard]] virtual std::uint64_t credits(const Account& account) const = 0;
  [[nodiscard]] virtual std::optional<Game> game(GameId id) const = 0;
  [[nodiscard]] virtual std::optional<Token> token(TokenId id) const = 0;
  [[nodiscard]] virtual std::uint64_t creator_game_count() const = 0;
  /// The Creator game whose generation 0 has this hash.
  [[nodiscard]] virtual std::optional<GameId> game_started_from(const Hash& board_hash) const = 0;
};

/// What the log says of a call that changed a board.
struct Event {
  enum class Kind { evolved, revived, spawned };

  Kind kind = Kind::evolved;
  GameId game = GameId::infinite;
  std::uint64_t generation = 0;
  Hash board_hash;
  bool operator==(const Event&) const = default;
};

struct Effect {
  Event event;
  /// The game's board after the call.
  life::Board board;
  /// The call, if the event is `revived`.
  GiveLife revival;
};

/// The new value of everything that a transaction changed, and its effects in call order.
struct Changes {
  std::map<Account, std::uint64_t> credits;
  std::map<GameId, Game> games;
  std::map<TokenId, Token> tokens;
  std::vector<Effect> effects;
};

}  // namespace contract
