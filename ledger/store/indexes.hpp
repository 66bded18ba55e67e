#pragma once

#include <vector>

#include "ledger/format/entry.hpp"
#include "ledger/store/game_counts.hpp"
#include "ledger/store/schema.hpp"
#include "ledger/store/state_store.hpp"

namespace ledger {

struct GameRecord {
  GameId id = GameId::infinite;
  contract::Game now;
  std::uint64_t entry = 0;
  /// The entry of its claim, or else its own.
  std::uint64_t found = 0;
  std::uint64_t start_population = 0;
  GameCounts counts;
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
  /// If false, the generation has no revivals, so there is no need to query for them.
  bool may_be_revived = false;
};

struct TokenRecord {
  TokenId id = 0;
  Account owner;
  Account minted_by;
  /// The index of the revival that used it.
  std::optional<std::uint64_t> revival;
};

/// Answers queries about history, from the tables that the `Indexer` writes. No query scans a table that
/// grows with history. Hold a `Snapshot` across calls whose results must be consistent.
class Indexes {
 public:
  /// One page of a list: at most `count` keys, beginning at `start`, in the list's own order.
  struct Window {
    std::uint64_t start;
    std::uint64_t count;
  };
  using Keys = std::vector<std::uint64_t>;

  /// A page of a list that no single index holds. Its search checks at most `max_candidates` keys.
  struct Found {
    Keys keys;
    /// The first key that the search did not check, unless it reached the end of the list.
    std::optional<std::uint64_t> rest;
  };
  static constexpr std::uint64_t max_candidates = 1024;

  /// Searches for the keys that match. `candidates` lists keys that include them all, and may give more than
  /// it is asked for.
  [[nodiscard]] static Found search(Window window, const std::function<Keys(Window)>& candidates,
                                    const std::function<bool(std::uint64_t)>& matches);

  Indexes(Database& database, contract::Parameters parameters)
      : database_(database), state_(database, parameters) {}

  [[nodiscard]] std::optional<GameRecord> game_record(GameId id) const;
  [[nodiscard]] std::optional<GenerationRecord> generation_record(const GameRecord& game,
                                                                  std::uint64_t generation) const;
  [[nodiscard]] std::optional<TokenRecord> token_record(TokenId id) const;
  [[nodiscard]] std::optional<RevivalRecord> revival_record(std::uint64_t index) const;

  [[nodiscard]] std::optional<std::uint64_t> population(GameId game, std::uint64_t generation) const {
    return database_.number(
        "SELECT CASE WHEN generation = ?2 THEN population WHEN (generation - ?2) * ?3 <= length(earlier) "
        "THEN substr(earlier, (?2 - generation) * ?3, ?3) END "
        "FROM generations WHERE game = ?1 AND generation >= ?2 ORDER BY generation LIMIT 1",
        game, generation, schema::population_digits);
  }

  /// Requires the sender to have used that nonce.
  [[nodiscard]] Entry entry_of(const Account& sender, std::uint64_t nonce) const;
  /// The original receipt, if the transaction is already in the log. `now` is the state at its end.
  [[nodiscard]] std::optional<Receipt> find_repeat(const Verified& transaction,
                                                   const contract::StateView& now) const;
  [[nodiscard]] std::optional<Entry> find_transaction(const Hash& id) const;

  /// Whether the key is, or once was, an owner or full key of the account, and so could sign its namings.
  [[nodiscard]] bool could_name(const Account& account, const PublicKey& key) const {
    return key == account || database_.number("SELECT 1 FROM naming_keys WHERE account = ? AND key = ?",
                                              number_of(account), key);
  }

  /// These lists are in ascending order.
  [[nodiscard]] Keys tokens_of(const Account& owner, bool only_unused, Window window) const {
    return TokenRuns(database_).of(number_of(owner), only_unused, window.start, window.count);
  }

  [[nodiscard]] std::vector<RevivalRecord> revival_records(std::uint64_t generation, Window window) const;

  /// Empty if the entry gave no life.
  [[nodiscard]] std::vector<RevivalRecord> revivals_in_entry(std::uint64_t entry) const;

  /// The first generation of Infinite, from this one on, that has a revival.
  [[nodiscard]] std::optional<std::uint64_t> next_revived_generation(std::uint64_t from) const {
    return database_.number("SELECT min(generation) FROM revivals WHERE generation >= ?", from);
  }

  /// These lists are in descending order.
  [[nodiscard]] Keys games_of(const Account& owner, Window window) const {
    return database_.numbers(
        "SELECT game FROM games WHERE owner = ? AND game <= ? ORDER BY game DESC LIMIT ?", number_of(owner),
        window.start, window.count);
  }

  [[nodiscard]] Keys revivals_of(std::uint64_t generation, Window window) const {
    return database_.numbers(
        "SELECT revival FROM revivals WHERE generation = ? AND revival <= ? ORDER BY revival DESC LIMIT ?",
        generation, window.start, window.count);
  }

  /// The entries in which the account gave life.
  [[nodiscard]] Keys lives_of(const Account& account, Window window) const {
    return database_.numbers(
        "SELECT DISTINCT entry FROM revivals WHERE account = ? AND entry <= ? ORDER BY entry DESC LIMIT ?",
        number_of(account), window.start, window.count);
  }

 private:
  /// Returns 0, which matches no row, for an account that is not in the log.
  [[nodiscard]] std::uint64_t number_of(const Account& account) const {
    return state_.find_number(account).value_or(0);
  }

  [[nodiscard]] life::Board past_board(const GameRecord& game, std::uint64_t generation) const;

  Database& database_;
  StateStore state_;
};

}  // namespace ledger
