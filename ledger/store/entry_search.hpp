#pragma once

#include <set>

#include "ledger/store/indexes.hpp"

namespace ledger {

/// What an entry can be found by.
struct EntrySubjects {
  /// Those in which it has an event.
  std::set<GameId> games;
  /// Its sender, and those who received a token or credits in it.
  std::set<Account> accounts;

  [[nodiscard]] static EntrySubjects of(const Entry& entry);
};

/// Selects the entries that match every member that is set.
struct EntryFilter {
  std::optional<GameId> game;
  std::optional<Account> account;

  [[nodiscard]] bool selects_all() const { return !game && !account; }
  [[nodiscard]] bool matches(const EntrySubjects& entry) const {
    return (!game || entry.games.contains(*game)) && (!account || entry.accounts.contains(*account));
  }
};

/// Finds the entries that match a filter, in the tables `game_entries`, `account_entries` and `recent`.
class EntrySearch {
 public:
  enum class Order { oldest_first, newest_first };

  EntrySearch(Database& database, const StateStore& state) : database_(database), state_(state) {}

  /// Requires a filter that does not select all.
  [[nodiscard]] Indexes::Found find(const EntryFilter& filter, Order order, Indexes::Window window) const;

 private:
  [[nodiscard]] Indexes::Keys of(GameId game, Order order, Indexes::Window window) const;
  [[nodiscard]] Indexes::Keys of(std::uint64_t account, Order order, Indexes::Window window) const;
  [[nodiscard]] Indexes::Found of_both(GameId game, std::uint64_t account, Order order,
                                       Indexes::Window window) const;

  Database& database_;
  const StateStore& state_;
};

}  // namespace ledger
