#pragma once

#include "contract/base/bytes.hpp"
#include "contract/base/text.hpp"

namespace contract {

using Account = PublicKey;

/// A warden token's id is the generation of Infinite whose step minted it.
using TokenId = std::uint64_t;

/// A Creator game's index, or `infinite`.
enum class GameId : std::int64_t { infinite = -1 };

[[nodiscard]] constexpr GameId creator_game(std::uint64_t index) { return static_cast<GameId>(index); }

[[nodiscard]] inline std::string to_string(GameId game) {
  return game == GameId::infinite ? "infinite" : std::to_string(static_cast<std::int64_t>(game));
}

[[nodiscard]] inline std::optional<GameId> parse_game(std::string_view text) {
  if (text == "infinite") return GameId::infinite;
  const auto index = parse_number(text);
  return index ? std::optional(creator_game(*index)) : std::nullopt;
}

}  // namespace contract
