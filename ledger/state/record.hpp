#pragma once

// The state as a set of one-line records, and how a tree over them is hashed. See docs/seals.md.

#include <array>
#include <optional>
#include <string>

#include "ledger/format/vocabulary.hpp"

namespace ledger {

/// A record's place in the tree.
struct StatePath {
  static constexpr unsigned bits = 264;
  std::array<std::uint8_t, bits / 8> bytes{};

  [[nodiscard]] std::size_t bit(unsigned number) const {
    return bytes.at(number / 8) >> (7 - number % 8) & 1U;
  }
  /// `bits` if there is none.
  [[nodiscard]] unsigned first_difference(const StatePath& other) const;
  bool operator==(const StatePath&) const = default;
};

/// What a record is about.
struct Subject {
  /// A record's first two fields, such as `token 2`.
  std::string text;
  StatePath path;

  [[nodiscard]] static Subject game(GameId id);
  [[nodiscard]] static Subject token(TokenId id);
  [[nodiscard]] static Subject account(const Account& account);
  [[nodiscard]] static Subject start(const Hash& board_hash);
  /// Only as a record would spell it.
  [[nodiscard]] static std::optional<Subject> parse(std::string_view text);
  [[nodiscard]] static std::optional<Subject> of_record(std::string_view record);

  [[nodiscard]] bool is_that_of(std::string_view record) const;
  bool operator==(const Subject&) const = default;
};

/// What a record holds of a game: all but the cells.
struct GameSummary {
  std::optional<Account> owner;
  life::Rule rule;
  std::uint64_t generation = 0;
  Hash board_hash;

  [[nodiscard]] static GameSummary of(const contract::Game& game);
  bool operator==(const GameSummary&) const = default;
};

// Records are without their line ends here.
[[nodiscard]] std::string game_record(GameId id, const GameSummary& game);
[[nodiscard]] std::string token_record(TokenId id, const contract::Token& token);
[[nodiscard]] std::string account_record(const Account& account, const contract::Holdings& held);
[[nodiscard]] std::string start_record(const Hash& board_hash, GameId game);

// These read what follows a record's subject, and throw `Corruption` if it is not of that kind.
[[nodiscard]] GameSummary game_in(std::string_view record);
[[nodiscard]] contract::Token token_in(std::string_view record);
[[nodiscard]] contract::Holdings holdings_in(std::string_view record);
/// The game that a `game` or a `start` record names.
[[nodiscard]] GameId game_id_in(std::string_view record);

[[nodiscard]] Hash record_root(std::string_view record);
[[nodiscard]] Hash branch_root(unsigned bit, const Hash& zeros, const Hash& ones);

}  // namespace ledger
