#include "ledger/store/entry_search.hpp"

namespace ledger {

EntrySubjects EntrySubjects::of(const Entry& entry) {
  EntrySubjects subjects{.accounts = {entry.transaction.body.sender}};
  for (const Event& event : entry.receipt.events) subjects.games.insert(event.game);
  for (const Call& call : entry.transaction.body.calls) {
    if (const auto transfer = balance_effect_of(call).transfer) subjects.accounts.insert(transfer->to);
  }
  return subjects;
}

Indexes::Found EntrySearch::find(const EntryFilter& filter, Order order, Indexes::Window window) const {
  if (!filter.account) return {of(filter.game.value(), order, window)};
  const std::optional<std::uint64_t> account = state_.find_number(*filter.account);
  if (!account) return {};
  if (!filter.game) return {of(*account, order, window)};
  return of_both(*filter.game, *account, order, window);
}

Indexes::Keys EntrySearch::of(GameId game, Order order, Indexes::Window window) const {
  return database_.numbers(
      order == Order::oldest_first
          ? "SELECT entry FROM game_entries WHERE game = ? AND entry >= ? ORDER BY entry LIMIT ?"
          : "SELECT entry FROM game_entries WHERE game = ? AND entry <= ? ORDER BY entry DESC LIMIT ?",
      game, window.start, window.count);
}

// The sender of an entry in the last, unfilled batch is only in `recent`.
Indexes::Keys EntrySearch::of(std::uint64_t account, Order order, Indexes::Window window) const {
  constexpr const char* oldest_first =
      "SELECT entry FROM account_entries WHERE account = ?1 AND entry >= ?2 UNION "
      "SELECT entry FROM recent WHERE sender = ?1 "
      "AND entry >= max(?2, (SELECT max(entry) FROM recent) / ?4 * ?4) ORDER BY entry LIMIT ?3";
  constexpr const char* newest_first =
      "SELECT entry FROM account_entries WHERE account = ?1 AND entry <= ?2 UNION "
      "SELECT entry FROM recent WHERE sender = ?1 "
      "AND entry BETWEEN (SELECT max(entry) FROM recent) / ?4 * ?4 AND ?2 ORDER BY entry DESC LIMIT ?3";
  return database_.numbers(order == Order::oldest_first ? oldest_first : newest_first, account, window.start,
                           window.count, schema::recent_senders);
}

// Takes candidates from the list that has fewer entries here, because it reaches further with the same work.
Indexes::Found EntrySearch::of_both(GameId game, std::uint64_t account, Order order,
                                    Indexes::Window window) const {
  const Indexes::Window scan{window.start, Indexes::max_candidates + 1};
  const Indexes::Keys of_game = of(game, order, scan);
  const Indexes::Keys of_account = of(account, order, scan);
  const bool game_is_sparser = of_game.size() == scan.count && of_account.size() == scan.count
                                   ? (of_game.back() > of_account.back()) == (order == Order::oldest_first)
                                   : of_game.size() < of_account.size();
  return Indexes::select(game_is_sparser ? of_game : of_account, window.count, [&](std::uint64_t entry) {
    return database_.number(
               "SELECT 1 FROM game_entries WHERE game = ?1 AND entry = ?3 AND ("
               "EXISTS (SELECT 1 FROM account_entries WHERE account = ?2 AND entry = ?3) OR "
               "EXISTS (SELECT 1 FROM recent WHERE sender = ?2 AND entry = ?3))",
               game, account, entry) == 1U;
  });
}

}  // namespace ledger
