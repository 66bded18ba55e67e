#pragma once

#include <map>

#include "ledger/store/directory.hpp"
#include "ledger/store/token_runs.hpp"

namespace ledger {

/// The consensus state in SQLite. It judges nothing, and only writes diffs down.
///
/// Whatever it reads back is checked, absence included, and `DamagedStore` is thrown in place of a wrong
/// answer. It cannot tell a row from an earlier version of that row.
class StateStore final : public contract::StateView {
 public:
  StateStore(Database& database, contract::Parameters parameters)
      : database_(database), directory_(database), tokens_(database), parameters_(parameters) {}

  [[nodiscard]] contract::Parameters parameters() const override { return parameters_; }
  [[nodiscard]] contract::Holdings holdings(const Account& account) const override;
  [[nodiscard]] std::optional<contract::Game> game(GameId id) const override;
  [[nodiscard]] std::optional<contract::Token> token(TokenId id) const override;
  [[nodiscard]] std::optional<GameId> game_started_from(const Hash& board_hash) const override;
  [[nodiscard]] std::uint64_t creator_game_count() const override;

  [[nodiscard]] std::vector<Account> accounts_between(const Account& least, const Account& most,
                                                      std::uint64_t count) const;

  /// Rows name an account by a number, given out from 1 in the order in which the log first names them.
  [[nodiscard]] std::optional<std::uint64_t> find_number(const Account& account) const;

  /// These leave the columns that only reads use to the `Indexer`.
  void write_genesis(const contract::Diff& state);
  /// What depends on where one transaction ends and the next begins: the numbers of new accounts, and the
  /// runs of tokens. Call it for each in turn. Returns the sender's number.
  std::uint64_t write_at_once(const Account& sender, const contract::Changes& changes);
  /// The rest, for any number of transactions. Until then their tokens cannot be read back.
  void write(const contract::Diff& diff);

 private:
  std::uint64_t number_of(const Account& account);
  void remember(const Account& account, std::uint64_t number) const;

  Database& database_;
  Directory directory_;
  TokenRuns tokens_;
  contract::Parameters parameters_;
  /// Some that were met lately. A number never changes.
  mutable std::map<Account, std::uint64_t> numbers_;
};

[[nodiscard]] life::Board board_in(const Query& row, int column, int dim);

}  // namespace ledger
