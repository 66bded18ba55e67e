#pragma once

#include <vector>

#include "ledger/store/indexes.hpp"

namespace ledger {

/// An account's numbers after each entry that names it, for statements. A sealer keeps them with its state,
/// so they cost a commit nothing, and end at the sealed record.
class Balances {
 public:
  struct Line {
    std::uint64_t entry = 0;
    contract::Holdings after;
  };

  static void create_table(Database& database);

  explicit Balances(Database& database) : database_(database) {}

  /// Requires `diff` to have been made over `before`.
  void add(std::uint64_t entry, const contract::StateView& before, const contract::Diff& diff);
  /// Oldest first. Throws `DamagedStore` unless they follow from one another, and end in `last`.
  [[nodiscard]] std::vector<Line> of(const Account& account, const contract::Holdings& last,
                                     Indexes::Window window) const;
  /// The same, newest first.
  [[nodiscard]] std::vector<Line> back_from(const Account& account, const contract::Holdings& last,
                                            Indexes::Window window) const;

 private:
  Database& database_;
};

}  // namespace ledger
