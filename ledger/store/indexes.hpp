#pragma once

#include <vector>

#include "ledger/format/entry.hpp"
#include "ledger/store/records.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// Every question to the derived tables. None scans a table that grows with history. Hold a `Snapshot`
/// across calls that must agree.
class Reader : public contract::StateView {
 public:
  /// At most `count` keys, from `start` on in the list's own order.
  struct Window {
    std::uint64_t start;
    std::uint64_t count;
  };
  using Keys = std::vector<std::uint64_t>;

  Reader(Database& database, contract::Parameters parameters)
      : database_(database), parameters_(parameters) {}

  [[nodiscard]] contract::Parameters parameters() const override { return parameters_; }
  [[nodiscard]] std::uint64_t credits(const Account& account) const override;
  [[nodiscard]] std::optional<contract::Game> game(GameId id) const override;
  [[nodiscard]] std::optional<contract::Token> token(TokenId id) const override;
  [[nodiscard]] std::uint64_t creator_game_count() const override;
  [[nodiscard]] std::optional<GameId> game_started_from(const Hash& board_hash) const override;

  [[nodiscard]] AccountRecord account_record(const Account& account) const;
  [[nodiscard]] std::optional<GameRecord> game_record(GameId id) const;
  [[nodiscard]] std::optional<GenerationRecord> generation_record(const GameRecord& game,
                                                                  std::uint64_t generation) const;
  [[nodiscard]] std::optional<TokenRecord> token_record(TokenId id) const;
  [[nodiscard]] std::optional<RevivalRecord> revival_record(std::uint64_t index) const;
  [[nodiscard]] std::optional<std::uint64_t> population(GameId game, std::uint64_t generation) const;

  [[nodiscard]] std::optional<std::uint64_t> entry_of(const AccountRecord& sender, std::uint64_t nonce) const;
  [[nodiscard]] std::optional<Entry> find_transaction(const Hash& id) const;

  /// Lowest first.
  [[nodiscard]] Keys tokens_of(const AccountRecord& owner, bool only_unused, Window window) const;
  /// These go newest first.
  [[nodiscard]] Keys games_of(const AccountRecord& owner, Window window) const;
  [[nodiscard]] Keys entries_of(GameId game, Window window) const;
  [[nodiscard]] Keys revivals_of(std::uint64_t generation, Window window) const;

 protected:
  [[nodiscard]] Database& database() const { return database_; }

 private:
  [[nodiscard]] life::Board board_in(const Query& row, int column) const;
  [[nodiscard]] life::Board past_board(const GameRecord& game, std::uint64_t generation) const;

  Database& database_;
  contract::Parameters parameters_;
};

}  // namespace ledger
