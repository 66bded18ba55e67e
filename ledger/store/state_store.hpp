#pragma once

#include "ledger/store/record_table.hpp"
#include "ledger/store/token_runs.hpp"

namespace ledger {

/// The consensus state in ledger.db. It applies no rules, and only stores diffs.
///
/// Every read is checked, and so is the absence of a row: `DamagedStore` is thrown in place of a wrong
/// answer. It cannot tell a row from an earlier version of that row.
class StateStore final : public contract::StateView {
 public:
  StateStore(Database& database, contract::Parameters parameters)
      : database_(database),
        directory_(database),
        tokens_(database),
        tables_(database),
        parameters_(parameters) {}

  [[nodiscard]] contract::Parameters parameters() const override { return parameters_; }
  [[nodiscard]] std::uint64_t creator_game_count() const override;

  [[nodiscard]] std::vector<Account> accounts_between(const Account& least, const Account& most,
                                                      std::uint64_t count) const;
  /// The number by which other tables refer to an account.
  [[nodiscard]] std::optional<std::uint64_t> find_number(const Account& account) const {
    return table<records::Accounts>().find_number(account);
  }

  // These leave the columns that no rule reads to the `Indexer`.

  void write_genesis(const contract::Diff& state);
  /// Writes what depends on the boundaries between transactions: the numbers of new rows, and the runs of
  /// tokens. Call it for each transaction in turn. Returns the sender's number.
  std::uint64_t write_at_once(const Account& sender, const contract::Changes& changes);
  /// Writes the rest, for any number of transactions. Until then their tokens cannot be read back.
  void write(const contract::Diff& diff);

 private:
  /// A `RecordTable` for each of the kinds.
  template <typename... Kinds>
  struct RecordTables : RecordTable<Kinds>... {
    explicit RecordTables(Database& database) : RecordTable<Kinds>(database)... {}
    static void for_each_kind(auto&& visit) { (visit(Kinds{}), ...); }
  };

  template <typename Kind>
  [[nodiscard]] const RecordTable<Kind>& table() const {
    return tables_;
  }
  template <typename Kind>
  [[nodiscard]] RecordTable<Kind>& table() {
    return tables_;
  }

  void look_up(const AnyLookup& lookup) const override;
  template <typename Kind>
  [[nodiscard]] auto read(Kind /*kind*/, const typename Kind::Key& key) const {
    return table<Kind>().read(key);
  }
  // These kinds have storage of their own, which also serves the API's queries.
  [[nodiscard]] std::optional<contract::Game> read(records::Games, GameId id) const;
  [[nodiscard]] std::optional<contract::Token> read(records::Tokens, TokenId id) const;
  [[nodiscard]] std::optional<GameId> read(records::Starts, const Hash& board_hash) const;

  Database& database_;
  Directory directory_;
  TokenRuns tokens_;
  /// Every other kind must be listed here, or `look_up` does not compile.
  RecordTables<records::Accounts> tables_;
  contract::Parameters parameters_;
};

[[nodiscard]] life::Board board_in(const Query& row, int column, int dim);

}  // namespace ledger
