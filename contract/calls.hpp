#pragma once

// What a player can ask of the contract.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "contract/base/bytes.hpp"
#include "contract/life/rule.hpp"
#include "contract/rows.hpp"

namespace contract {

using Account = PublicKey;

/// A Creator game's index, or `infinite`.
enum class GameId : std::int64_t { infinite = -1 };

[[nodiscard]] constexpr GameId creator_game(std::uint64_t index) { return static_cast<GameId>(index); }

[[nodiscard]] inline std::string to_string(GameId game) {
  return game == GameId::infinite ? "infinite" : std::to_string(static_cast<std::int64_t>(game));
}

/// A warden token's id is the generation of Infinite whose step minted it.
using TokenId = std::uint64_t;

struct Evolve {
  GameId game = GameId::infinite;
  bool operator==(const Evolve&) const = default;
};

struct GiveLife {
  TokenId token = 0;
  std::uint64_t row = 0;
  std::uint64_t col = 0;
  bool operator==(const GiveLife&) const = default;
};

struct Spawn {
  life::Rule rule;
  std::vector<Row> rows;
  bool operator==(const Spawn&) const = default;
};

struct Expect {
  GameId game = GameId::infinite;
  std::uint64_t generation = 0;
  std::optional<Hash> board_hash;
  bool operator==(const Expect&) const = default;
};

struct SendToken {
  TokenId token = 0;
  Account to;
  bool operator==(const SendToken&) const = default;
};

struct SendCredits {
  std::uint64_t amount = 0;
  Account to;
  bool operator==(const SendCredits&) const = default;
};

using Call = std::variant<Evolve, GiveLife, Spawn, Expect, SendToken, SendCredits>;

}  // namespace contract
