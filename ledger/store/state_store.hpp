#pragma once

#include <map>

#include "ledger/store/sqlite.hpp"

namespace ledger {

/// The consensus state in SQLite. It judges nothing, and only writes diffs down.
class StateStore final : public contract::StateView {
 public:
  StateStore(Database& database, contract::Parameters parameters)
      : database_(database), parameters_(parameters) {}

  [[nodiscard]] contract::Parameters parameters() const override { return parameters_; }
  [[nodiscard]] contract::Holdings holdings(const Account& account) const override;
  [[nodiscard]] std::optional<contract::Game> game(GameId id) const override;
  [[nodiscard]] std::optional<contract::Token> token(TokenId id) const override;
  [[nodiscard]] std::optional<GameId> game_started_from(const Hash& board_hash) const override;
  [[nodiscard]] std::uint64_t creator_game_count() const override;

  /// Rows name an account by a number, given out in the order in which the log first names them. Call this
  /// for each transaction in turn. Returns the sender's.
  std::uint64_t number_accounts(const Account& sender, const contract::Diff& diff);
  /// Leaves the columns that only reads use to the `Indexer`.
  void write(const contract::Diff& diff);

 private:
  std::uint64_t number_of(const Account& account);

  Database& database_;
  contract::Parameters parameters_;
  /// Those met since the last write.
  std::map<Account, std::uint64_t> numbers_;
};

[[nodiscard]] life::Board board_in(const Query& row, int column, int dim);
/// Moves to a game's row, whose first columns are its rule, generation, board and owner's key.
[[nodiscard]] std::optional<contract::Game> game_in(Query& row, GameId id, int dim);

}  // namespace ledger
