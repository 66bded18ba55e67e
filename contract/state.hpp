#pragma once

// The consensus state: everything that decides which transactions may come next.

#include <map>

#include "contract/fields.hpp"
#include "contract/life/board.hpp"

namespace contract {

/// Fixed by a ledger's genesis.
struct Parameters {
  int dim = 32;
  std::uint64_t spawn_cost = 10;
  bool operator==(const Parameters&) const = default;
};

/// An account's numbers. All are 0 for an account that the log has never named.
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
  /// Who spawned it. The two games of the genesis have no owner.
  std::optional<Account> owner;
  bool operator==(const Game&) const = default;
};

/// What a game's record holds: the board's hash in place of its cells.
struct GameSummary {
  std::optional<Account> owner;
  life::Rule rule;
  std::uint64_t generation = 0;
  Hash board_hash;

  [[nodiscard]] static GameSummary of(const Game& game) {
    return {game.owner, game.rule, game.generation, hash_of(game.board)};
  }
  bool operator==(const GameSummary&) const = default;
};

struct Token {
  Account owner;
  bool used = false;
  bool operator==(const Token&) const = default;
};

/// The new value of every record that changed. No record is ever removed.
struct Diff {
  std::map<Account, Holdings> accounts;
  std::map<GameId, Game> games;
  std::map<TokenId, Token> tokens;
  /// Each Creator game, by the hash of its generation 0.
  std::map<Hash, GameId> starts;
  /// Only for accounts that have made a grant or a revocation.
  std::map<Account, KeyList> keys;
  /// The index of the first entry that made each claim.
  std::map<Hash, std::uint64_t> claims;
  bool operator==(const Diff&) const = default;
};

// Each kind of record describes itself:
//
//   name       the first word of its line; the second is its key
//   fields     the words after those, in order, with their names in SQL
//   path_byte  the first byte of its path in the state tree
//   in_diff    its member of `Diff`
//
// Lookups, lines, paths and storage are derived from that. docs/contributing.md has the steps for adding one.
namespace records {

template <typename KeyType, typename ValueType, typename SummaryType = ValueType>
struct Kind {
  using Key = KeyType;
  using Value = ValueType;
  /// The part of the value that is on the record's line.
  using Summary = SummaryType;
};

struct Games : Kind<GameId, Game, GameSummary> {
  static constexpr std::string_view name = "game";
  static constexpr std::uint8_t path_byte = 0;
  static constexpr auto in_diff = &Diff::games;
  static auto fields(auto& game) {
    return std::tuple{Field{"owner", game.owner}, Field{"rule", game.rule},
                      Field{"generation", game.generation}, Field{"board_hash", game.board_hash}};
  }
};

struct Tokens : Kind<TokenId, Token> {
  static constexpr std::string_view name = "token";
  static constexpr std::uint8_t path_byte = 1;
  static constexpr auto in_diff = &Diff::tokens;
  static auto fields(auto& token) {
    return std::tuple{Field{"owner", token.owner}, Field{"used", token.used}};
  }
};

struct Accounts : Kind<Account, Holdings> {
  static constexpr std::string_view name = "account";
  static constexpr std::uint8_t path_byte = 2;
  static constexpr auto in_diff = &Diff::accounts;
  static auto fields(auto& held) {
    return std::tuple{Field{"nonce", held.nonce}, Field{"credits", held.credits},
                      Field{"tokens", held.tokens}, Field{"unused_tokens", held.unused_tokens},
                      Field{"games", held.games}};
  }
};

struct Starts : Kind<Hash, GameId> {
  static constexpr std::string_view name = "start";
  static constexpr std::uint8_t path_byte = 3;
  static constexpr auto in_diff = &Diff::starts;
  static auto fields(auto& game) { return std::tuple{Field{"game", game}}; }
};

struct Keys : Kind<Account, KeyList> {
  static constexpr std::string_view name = "keys";
  static constexpr std::uint8_t path_byte = 4;
  static constexpr auto in_diff = &Diff::keys;
  static auto fields(auto& keys) { return std::tuple{Field{"keys", keys}}; }
};

struct Claims : Kind<Hash, std::uint64_t> {
  static constexpr std::string_view name = "claim";
  static constexpr std::uint8_t path_byte = 5;
  static constexpr auto in_diff = &Diff::claims;
  static auto fields(auto& entry) { return std::tuple{Field{"entry", entry}}; }
};

}  // namespace records

using RecordKind = std::variant<records::Games, records::Tokens, records::Accounts, records::Starts,
                                records::Keys, records::Claims>;
static_assert(sizeof(Diff) == std::variant_size_v<RecordKind> * sizeof(decltype(Diff::games)),
              "RecordKind must list a kind for each member of Diff");

/// Calls `visit` with a value of each kind in `RecordKind`.
void for_each_record_kind(auto&& visit) { for_each_alternative<RecordKind>(visit); }

}  // namespace contract
