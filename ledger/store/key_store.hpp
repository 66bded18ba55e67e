#pragma once

#include "ledger/store/state_tree.hpp"

namespace ledger {

/// Stores the keys of accounts in ledger.db. A checksum would not do here: an earlier version of a row still
/// has a valid one, and would bring a revoked key back. So the records are in a Merkle tree, whose root is in
/// the checkpoint's row. That row cannot be stale unless the whole log is.
class KeyStore {
 public:
  explicit KeyStore(Database& database) : database_(database) {}

  /// Initialises the tree in a new store. A tree needs two records, so it gets two that are not about keys.
  void create() {
    StateTree& empty = tree_.emplace(database_, std::nullopt);
    for (const TokenId id : {0, 1}) {
      const Subject placeholder = Subject::of<records::Tokens>(id);
      empty.put(placeholder.path, placeholder.text);
    }
    const StateTree::Top top = empty.save();
    database_.run("INSERT INTO checkpoint VALUES (0, '', ?, ?)", top.row, top.root);
  }

  [[nodiscard]] std::optional<contract::KeyList> read(const Account& account) const {
    if (tree().is_cache_full()) tree_.reset();
    const std::optional<std::string> line = tree().find(Subject::of<records::Keys>(account));
    return line ? std::optional(parse_record<records::Keys>(*line).value) : std::nullopt;
  }

  /// Call it for each transaction, without buffering, so that the rows depend only on the log.
  void write(const Account& account, const contract::KeyList& keys) {
    tree().put(Subject::of<records::Keys>(account).path, record_line<records::Keys>(account, keys));
    const StateTree::Top top = tree().save();
    database_.run("UPDATE checkpoint SET keys_branch = ?, keys_root = ?", top.row, top.root);
  }

 private:
  StateTree& tree() const {
    if (tree_) return *tree_;
    Query row = database_.query("SELECT keys_branch, keys_root FROM checkpoint WHERE id = 0");
    if (!row.next()) throw DamagedStore("it has no checkpoint");
    // Row 0 would mean an empty tree, in which no key was ever revoked.
    if (row.number(0) == 0) row.damaged(0);
    return tree_.emplace(database_, StateTree::Top{row.number(0), row.fixed<Hash>(1)});
  }

  Database& database_;
  mutable std::optional<StateTree> tree_;
};

}  // namespace ledger
