#pragma once

#include <algorithm>
#include <vector>

#include "ledger/store/checksum.hpp"
#include "ledger/store/indexes.hpp"

namespace ledger {

/// The table of each account's balances after every entry that names it, from which statements are served.
/// The sealer writes it with its own state, so it does not slow the writer's commits.
class Balances {
 public:
  struct Line {
    std::uint64_t entry = 0;
    contract::Holdings after;
  };

  static void create_table(Database& database) {
    database.execute(
        "CREATE TABLE balances (account BLOB, entry INTEGER, nonce INTEGER, credits INTEGER, tokens INTEGER, "
        "unused_tokens INTEGER, games INTEGER, checksum INTEGER, PRIMARY KEY (account, entry)) WITHOUT "
        "ROWID");
  }

  explicit Balances(Database& database) : database_(database) {}

  /// Requires `before` to be the state to which `diff` applies.
  void add(std::uint64_t entry, const contract::StateView& before, const contract::Diff& diff) {
    for (const auto& [account, held] : diff.accounts) {
      database_.append("balances", account, entry, held.nonce, held.credits, held.tokens, held.unused_tokens,
                       held.games, checksum_of(account, before.holdings(account), {entry, held}));
    }
  }

  /// Oldest first. Throws `DamagedStore` if a line fails its checksum, or if the account's history does not
  /// end in `last`, its sealed balances.
  [[nodiscard]] std::vector<Line> of(const Account& account, const contract::Holdings& last,
                                     Indexes::Window window) const {
    Query earlier = database_.query(
        "SELECT entry, nonce, credits, tokens, unused_tokens, games FROM balances "
        "WHERE account = ? AND entry < ? ORDER BY entry DESC LIMIT 1",
        account, window.start);
    contract::Holdings held = earlier.next() ? balance_in(earlier).after : contract::Holdings{};

    std::vector<Line> lines;
    Query rows = database_.query(
        "SELECT entry, nonce, credits, tokens, unused_tokens, games, checksum FROM balances "
        "WHERE account = ? AND entry >= ? ORDER BY entry LIMIT ?",
        account, window.start, window.count);
    for (; rows.next(); held = lines.back().after) {
      if (rows.number(6) != checksum_of(account, held, lines.emplace_back(balance_in(rows))))
        database_.damaged("a balance of account " + account.hex() + " fails its checksum");
    }
    if (lines.size() < window.count && held != last)
      database_.damaged("the balances of account " + account.hex() + " do not match its sealed record");
    return lines;
  }

  /// The same, newest first.
  [[nodiscard]] std::vector<Line> of_newest_first(const Account& account, const contract::Holdings& last,
                                                  Indexes::Window window) const {
    const std::optional<std::uint64_t> oldest = database_.number(
        "SELECT entry FROM balances WHERE account = ? AND entry <= ? ORDER BY entry DESC LIMIT 1 OFFSET ?",
        account, window.start, window.count - 1);
    // Reading one extra line detects whether the newest line is missing.
    std::vector<Line> lines = of(account, last, {oldest.value_or(0), window.count + 1});
    std::erase_if(lines, [&](const Line& line) { return line.entry > window.start; });
    std::ranges::reverse(lines);
    return lines;
  }

 private:
  /// The checksum includes the previous balances, so a missing line is detected too.
  static std::uint64_t checksum_of(const Account& account, const contract::Holdings& before,
                                   const Line& line) {
    const contract::Holdings& after = line.after;
    return Checksum::of("balance", account.raw(), line.entry, before.nonce, before.credits, before.tokens,
                        after.nonce, after.credits, after.tokens, after.unused_tokens, after.games);
  }

  static Line balance_in(const Query& row) {
    return {row.number(0), {row.number(1), row.number(2), row.number(3), row.number(4), row.number(5)}};
  }

  Database& database_;
};

}  // namespace ledger
