#pragma once

#include <memory>

#include "ledger/state/state_proof.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// Stores the Merkle tree of the state (see docs/seals.md) in a table, with one row for each branch. Each row
/// is verified against its parent's hash when it is loaded, so a damaged or outdated row throws
/// `DamagedStore`.
class StateTree {
 public:
  /// The row and the hash of a saved tree's root.
  struct Top {
    std::uint64_t row = 0;
    Hash root;
  };

  static void create_table(Database& database);

  /// Without `top` the tree is empty, and only `put` may be called.
  StateTree(Database& database, const std::optional<Top>& top) : database_(database) {
    if (top) top_ = {.row = top->row, .root = top->root};
  }

  [[nodiscard]] std::optional<std::string> find(const Subject& subject) {
    const std::string& record = nearest(subject.path);
    return subject.matches(record) ? std::optional(record) : std::nullopt;
  }

  /// The record that a path leads to. If no record has that path, it is a different record.
  [[nodiscard]] const std::string& nearest(const StatePath& path);
  /// The record that a path leads to, and its inclusion proof. Requires all changes to be saved.
  [[nodiscard]] StateTrail trail(const StatePath& path);
  void put(const StatePath& path, std::string record);

  /// Hashes and writes what has changed. Requires at least two records.
  Top save();

  /// Whether too many branches are in memory. The next `save` then frees them.
  [[nodiscard]] bool is_cache_full() const {
    constexpr std::size_t max_branches = 16384;
    return branches_in_memory_ > max_branches;
  }

 private:
  struct Branch;

  /// One side of a branch: either a record, or another branch that is loaded on first use.
  struct Side {
    std::string record;
    std::uint64_t row = 0;
    std::unique_ptr<Branch> branch;
    /// Empty while there are unsaved changes under this side.
    std::optional<Hash> root;

    [[nodiscard]] bool is_record() const { return row == 0 && !branch; }
  };

  struct Branch {
    unsigned bit = 0;
    std::array<Side, 2> sides;
  };

  Branch& open(Side& side);
  void save(Side& side);

  [[nodiscard]] std::uint64_t new_row() {
    if (last_row_ == 0) last_row_ = database_.number("SELECT max(branch) FROM branches").value_or(0);
    return ++last_row_;
  }

  Database& database_;
  Side top_;
  std::uint64_t last_row_ = 0;
  std::size_t branches_in_memory_ = 0;
};

}  // namespace ledger
