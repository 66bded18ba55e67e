#pragma once

// What a player can ask of the contract. Each call describes itself:
//
//   name            its first word in the signed text, and its `call` in JSON
//   fields          the words after that, in order, with their JSON names
//   event           the kind of event that it adds to its entry, if any
//   balance_effect  what it does to the numbers of accounts, if it succeeds
//
// Its rules are in transition.cpp. docs/contributing.md has the steps for adding one.

#include "contract/balances.hpp"
#include "contract/fields.hpp"

namespace contract {

enum class EventKind { evolved, revived, spawned };

struct Evolve {
  GameId game = GameId::infinite;

  static constexpr std::string_view name = "evolve";
  static constexpr std::optional<EventKind> event = EventKind::evolved;
  static auto fields(auto& call) { return std::tuple{Field{"game", call.game}}; }
  [[nodiscard]] BalanceEffect balance_effect() const {
    return game == GameId::infinite ? BalanceEffect{.tokens_minted = 1} : BalanceEffect{.credits_earned = 1};
  }
  bool operator==(const Evolve&) const = default;
};

struct GiveLife {
  TokenId token = 0;
  std::uint64_t row = 0;
  std::uint64_t col = 0;

  static constexpr std::string_view name = "give_life";
  static constexpr std::optional<EventKind> event = EventKind::revived;
  static auto fields(auto& call) {
    return std::tuple{Field{"token", call.token}, Field{"row", call.row}, Field{"col", call.col}};
  }
  [[nodiscard]] BalanceEffect balance_effect() const { return {.tokens_used = 1}; }
  bool operator==(const GiveLife&) const = default;
};

struct Spawn {
  life::Rule rule;
  std::vector<Row> rows;
  /// The salt of the sender's claim on this start. With it, the call has another name in the signed text.
  std::optional<Salt> salt;

  static constexpr std::string_view name = "spawn";
  static constexpr std::string_view claimed_name = "spawn_claimed";
  static constexpr std::optional<EventKind> event = EventKind::spawned;
  static auto fields(auto& call) {
    return std::tuple{Field{"salt", call.salt}, Field{"rule", call.rule}, Field{"rows", call.rows}};
  }
  [[nodiscard]] BalanceEffect balance_effect() const { return {.games_spawned = 1}; }
  bool operator==(const Spawn&) const = default;
};

struct Expect {
  GameId game = GameId::infinite;
  std::uint64_t generation = 0;
  std::optional<Hash> board_hash;

  static constexpr std::string_view name = "expect";
  static constexpr std::optional<EventKind> event = std::nullopt;
  static auto fields(auto& call) {
    return std::tuple{Field{"game", call.game}, Field{"generation", call.generation},
                      Field{"board_hash", call.board_hash}};
  }
  [[nodiscard]] BalanceEffect balance_effect() const { return {}; }
  bool operator==(const Expect&) const = default;
};

struct SendToken {
  TokenId token = 0;
  Account to;

  static constexpr std::string_view name = "send_token";
  static constexpr std::optional<EventKind> event = std::nullopt;
  static auto fields(auto& call) { return std::tuple{Field{"token", call.token}, Field{"to", call.to}}; }
  [[nodiscard]] BalanceEffect balance_effect() const { return {.transfer = {{.to = to, .token = token}}}; }
  bool operator==(const SendToken&) const = default;
};

struct SendCredits {
  std::uint64_t amount = 0;
  Account to;

  static constexpr std::string_view name = "send_credits";
  static constexpr std::optional<EventKind> event = std::nullopt;
  static auto fields(auto& call) { return std::tuple{Field{"amount", call.amount}, Field{"to", call.to}}; }
  [[nodiscard]] BalanceEffect balance_effect() const { return {.transfer = {{.to = to, .credits = amount}}}; }
  bool operator==(const SendCredits&) const = default;
};

struct Grant {
  PublicKey key;
  KeyRole role = KeyRole::play;
  std::optional<std::uint64_t> until;

  static constexpr std::string_view name = "grant";
  static constexpr std::optional<EventKind> event = std::nullopt;
  static auto fields(auto& call) {
    return std::tuple{Field{"key", call.key}, Field{"role", call.role}, Field{"until", call.until}};
  }
  [[nodiscard]] BalanceEffect balance_effect() const { return {}; }
  bool operator==(const Grant&) const = default;
};

struct Revoke {
  PublicKey key;

  static constexpr std::string_view name = "revoke";
  static constexpr std::optional<EventKind> event = std::nullopt;
  static auto fields(auto& call) { return std::tuple{Field{"key", call.key}}; }
  [[nodiscard]] BalanceEffect balance_effect() const { return {}; }
  bool operator==(const Revoke&) const = default;
};

struct Claim {
  Hash hash;

  static constexpr std::string_view name = "claim";
  static constexpr std::optional<EventKind> event = std::nullopt;
  static auto fields(auto& call) { return std::tuple{Field{"hash", call.hash}}; }
  [[nodiscard]] BalanceEffect balance_effect() const { return {}; }
  bool operator==(const Claim&) const = default;
};

using Call = std::variant<Evolve, GiveLife, Spawn, Expect, SendToken, SendCredits, Grant, Revoke, Claim>;

[[nodiscard]] inline std::string_view name_of(const Call& call) {
  return std::visit([](const auto& each) { return each.name; }, call);
}

[[nodiscard]] inline std::optional<EventKind> event_of(const Call& call) {
  return std::visit([](const auto& each) { return each.event; }, call);
}

[[nodiscard]] inline BalanceEffect balance_effect_of(const Call& call) {
  return std::visit([](const auto& each) { return each.balance_effect(); }, call);
}

/// Calls `visit(name, value)` for each field of a `Call`, in order.
void for_each_call_field(auto& call, auto&& visit) {
  std::visit([&](auto& each) { for_each_field(each.fields(each), visit); }, call);
}

}  // namespace contract
