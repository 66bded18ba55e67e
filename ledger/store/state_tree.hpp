#pragma once

#include <memory>

#include "ledger/state/state_proof.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// The tree of docs/seals.md in a table, one row for each branch. A row is checked against its parent as it
/// is read, so all that comes out is what the root stands for. Anything else, a stale row too, is
/// `DamagedStore`.
class StateTree {
 public:
  /// Where a saved tree begins.
  struct Top {
    std::uint64_t row = 0;
    Hash root;
  };

  static void create_table(Database& database);

  /// With no top, it is empty, and only `put` may be called.
  StateTree(Database& database, const std::optional<Top>& top);

  [[nodiscard]] std::optional<std::string> find(const Subject& subject);
  /// The record that a path leads to, which is another's if it has none.
  [[nodiscard]] const std::string& nearest(const StatePath& path);
  /// Requires all to be saved.
  [[nodiscard]] StateTrail trail(const StatePath& path);
  void put(const StatePath& path, std::string record);

  /// Hashes and writes what has changed. Requires at least two records.
  Top save();
  /// Whether it holds so much in memory that it is time to `save`, which then lets go of it.
  [[nodiscard]] bool is_crowded() const;

 private:
  struct Branch;

  /// One side of a branch: a record, or else another branch, which is read when it is first needed.
  struct Side {
    std::string record;
    std::uint64_t row = 0;
    std::unique_ptr<Branch> branch;
    /// Empty while something under it has changed.
    std::optional<Hash> root;

    [[nodiscard]] bool is_record() const { return row == 0 && !branch; }
  };

  struct Branch {
    unsigned bit = 0;
    std::array<Side, 2> sides;
  };

  Branch& open(Side& side);
  void save(Side& side);
  [[nodiscard]] std::uint64_t new_row();

  Database& database_;
  Side top_;
  std::uint64_t last_row_ = 0;
  std::size_t branches_in_memory_ = 0;
};

}  // namespace ledger
