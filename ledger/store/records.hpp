#pragma once

// What the store knows, beyond what the contract needs.

#include <optional>
#include <vector>

#include "ledger/format/vocabulary.hpp"

namespace ledger {

struct GameRecord {
  GameId id = GameId::infinite;
  contract::Game now;
  std::uint64_t entry = 0;
  std::uint64_t start_population = 0;
  std::uint64_t players = 0;
  std::uint64_t lives_given = 0;
  std::uint64_t extinctions = 0;
};

struct RevivalRecord {
  std::uint64_t index = 0;
  contract::GiveLife call;
  std::uint64_t generation = 0;
  Account by;
  std::uint64_t entry = 0;
};

struct GenerationRecord {
  std::uint64_t generation = 0;
  life::Board board;
  std::optional<Account> evolved_by;
  std::uint64_t entry = 0;
  std::vector<RevivalRecord> revived;
};

struct TokenRecord {
  TokenId id = 0;
  Account owner;
  Account minted_by;
  /// The index of the revival that used it.
  std::optional<std::uint64_t> revival;
};

}  // namespace ledger
