#pragma once

#include "ledger/store/key_store.hpp"
#include "ledger/store/record_table.hpp"
#include "ledger/store/token_runs.hpp"

namespace ledger {

/// Reads and writes the consensus state in ledger.db. It applies no
/// rules, and only stores the diffs that the transition produced.
///
/// Reads verify checksums and detect missing rows, and throw `DamagedStore` on a failure. Except for keys,
/// they cannot detect a row that was replaced by an earlier version of itself.
class StateStore final : public contract::StateView {
 public:
  StateStore(Database& database, contract::Parameters parameters)
      : database_(database),
        directory_(database),
        tokens_(database),
        keys_(database),
        tables_(database),
        parameters_(parameters) {}

  [[nodiscard]] contract::Parameters parameters() const override { return parameters_; }
  [[nodiscard]] std::uint64_t creator_game_count() const override;

  [[nodiscard]] std::vector<Account> accounts_between(const Account& lowest, const Account& highest,
                                                      std::uint64_t count) const;
  /// The number by which other tables refer to an account.
  [[nodiscard]] std::optional<std::uint64_t> find_number(const Account& account) const {
    return table<records::Accounts>().find_number(account);
  }

  // The methods below do not write the origin of a game, or a token's revival. The `Indexer` does.

  void write_genesis(const contract::Diff& state) {
    directory_.create();
    keys_.create();
    write(state);
  }

  /// The first half of a write. It numbers new rows and writes tokens and keys, which cannot be buffered
  /// because the result depends on where each transaction ends. Call it for every transaction, in order.
  /// Returns the sender's account number.
  std::uint64_t write_unbuffered(const Account& sender, const contract::Changes& changes);
  /// The second half: writes everything else, from the merged diffs of any number of transactions.
  /// A token from the first half cannot be read from this store until this has stored its owner's row.
  void write(const contract::Diff& diff);
  /// The checkpoint's row also holds the root of the keys.
  void write_checkpoint(std::string_view note) { keys_.write_checkpoint(note); }

 private:
  /// One `RecordTable` for each of `Kinds`.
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

  void look_up(const AnyLookup& lookup) const override {
    std::visit([&](const auto& each) { each.found = read(each.kind, each.key); }, lookup);
  }

  template <typename Kind>
  [[nodiscard]] std::optional<typename Kind::Value> read(Kind /*kind*/, const typename Kind::Key& key) const {
    return table<Kind>().read(key);
  }
  // These kinds have their own storage, and no `RecordTable`.
  [[nodiscard]] std::optional<contract::Game> read(records::Games, GameId id) const;
  [[nodiscard]] std::optional<contract::Token> read(records::Tokens, TokenId id) const;
  [[nodiscard]] std::optional<GameId> read(records::Starts, const Hash& board_hash) const;
  [[nodiscard]] std::optional<contract::KeyList> read(records::Keys /*kind*/, const Account& account) const {
    return keys_.read(account);
  }

  Database& database_;
  Directory directory_;
  TokenRuns tokens_;
  KeyStore keys_;
  /// Every other kind must be listed here, or `look_up` does not compile.
  RecordTables<records::Accounts, records::Claims> tables_;
  contract::Parameters parameters_;
};

/// Unpacks the board in a column. Throws `DamagedStore` if it is invalid.
[[nodiscard]] life::Board board_in(const Query& row, int column, int dim);

}  // namespace ledger
