#pragma once

#include "ledger/store/checksum.hpp"
#include "ledger/store/state_tree.hpp"

namespace ledger {

/// Stores the keys of accounts in ledger.db. A checksum for each row would not do: an earlier version of a
/// row still has a valid one, and would bring a revoked key back. So the records are in a Merkle tree, whose
/// root shares a row and a checksum with the checkpoint. It cannot be stale unless the whole log is.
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
    top_ = empty.save();
  }

  [[nodiscard]] std::optional<contract::KeyList> read(const Account& account) const {
    if (tree().is_cache_full()) tree_.reset();
    const std::optional<std::string> line = tree().find(Subject::of<records::Keys>(account));
    return line ? std::optional(parse_record<records::Keys>(*line).value) : std::nullopt;
  }

  /// Call it for each transaction, without buffering, so that the rows depend only on the log.
  void write(const Account& account, const contract::KeyList& keys) {
    tree().put(Subject::of<records::Keys>(account).path, record_line<records::Keys>(account, keys));
    top_ = tree().save();
  }

  /// Requires the checkpoint to cover exactly what has been written.
  void write_checkpoint(std::string_view note) {
    database_.run("INSERT OR REPLACE INTO checkpoint VALUES (0, ?, ?, ?, ?)", note, top().row, top().root,
                  checksum_of(note, top()));
  }

 private:
  static std::uint64_t checksum_of(std::string_view note, const StateTree::Top& top) {
    return Checksum::of("keys", note, top.row, top.root.raw());
  }

  const StateTree::Top& top() const {
    if (top_) return *top_;
    Query row = database_.query("SELECT note, keys_branch, keys_root, checksum FROM checkpoint WHERE id = 0");
    if (!row.next()) throw DamagedStore("it has no checkpoint");
    const StateTree::Top stored{row.number(1), row.fixed<Hash>(2)};
    if (row.number(3) != checksum_of(row.bytes(0), stored))
      throw DamagedStore("the root of its accounts' keys is not that of its checkpoint");
    return top_.emplace(stored);
  }

  StateTree& tree() const { return tree_ ? *tree_ : tree_.emplace(database_, top()); }

  Database& database_;
  mutable std::optional<StateTree::Top> top_;
  mutable std::optional<StateTree> tree_;
};

}  // namespace ledger
