#pragma once

#include <vector>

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

  static void create_table(Database& database);

  explicit Balances(Database& database) : database_(database) {}

  /// Requires `before` to be the state to which `diff` applies.
  void add(std::uint64_t entry, const contract::StateView& before, const contract::Diff& diff);
  /// Oldest first. Throws `DamagedStore` if a line fails its checksum, or if the account's history does not
  /// end in `last`, its sealed balances.
  [[nodiscard]] std::vector<Line> of(const Account& account, const contract::Holdings& last,
                                     Indexes::Window window) const;
  /// The same, newest first.
  [[nodiscard]] std::vector<Line> of_newest_first(const Account& account, const contract::Holdings& last,
                                                  Indexes::Window window) const;

 private:
  Database& database_;
};

}  // namespace ledger
