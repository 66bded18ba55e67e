#pragma once

#include <filesystem>
#include <optional>

#include "ledger/store/stored_log.hpp"
#include "ledger/store/tables.hpp"

namespace ledger {

/// The only writer of ledger.db. A sequencer adds new transactions with `submit`, and a replay adds existing
/// entries with `accept`. Both append the entry to the log and pass its changes to `Tables`, inside one
/// SQLite transaction. `commit` then makes the entries, the Merkle tree, the state and the checkpoint durable
/// together, with one sync. Readers see nothing until then.
///
/// After any exception, it is unknown what was committed. Destroy the writer, and open a new one.
class Writer final : public ReplayTarget {
 public:
  /// Opens a ledger, and verifies its checkpoint against the key and the tree, without reading the whole log.
  explicit Writer(const std::filesystem::path& database);
  /// Creates a new ledger, which exists on disk only after the first commit.
  Writer(const std::filesystem::path& database, const Genesis& genesis);

  /// Whether the file holds a committed ledger. It does not create the file.
  [[nodiscard]] static bool exists(const std::filesystem::path& database);

  /// The checkpoint of the last commit.
  [[nodiscard]] const Checkpoint& checkpoint() const { return checkpoint_; }
  /// These include uncommitted entries.
  [[nodiscard]] TreeHead head() const { return {tree_.size(), tree_.root()}; }
  [[nodiscard]] std::uint64_t size() const { return tree_.size(); }

  /// The root of the first `size` entries. Requires the log to have that many.
  [[nodiscard]] Hash root_at(std::uint64_t size) {
    if (size == tree_.size()) return tree_.root();
    return log().read_tree(head(), [&](TileTree& tree) { return tree.frontier(size).root(); });
  }

  [[nodiscard]] bool extends(const TreeHead& earlier) {
    return earlier.size <= size() && root_at(earlier.size) == earlier.root;
  }
  /// Whether a SQLite transaction is open.
  [[nodiscard]] bool pending() const { return database_.in_transaction(); }
  /// The log, with the uncommitted entries. Call this again after adding more.
  [[nodiscard]] StoredLog& log() {
    hashes_.flush();
    return log_;
  }

  /// The original receipt, if the transaction is already in the log.
  [[nodiscard]] std::optional<Receipt> find_repeat(const Verified& transaction);
  /// Runs the transition and appends an entry, or returns the refusal. A transaction that is already in the
  /// log gets its original receipt. Do not send a receipt to anyone before `commit` has returned.
  [[nodiscard]] Result<Receipt> submit(const Verified& transaction, std::uint64_t time_ms);

  /// The interface for a replay. `state` opens the SQLite transaction, so call it before accepting an entry.
  [[nodiscard]] const contract::StateView& state() override {
    begin();
    return tables_->state();
  }

  [[nodiscard]] const Lineage& lineage() override { return lineage_; }
  void accept(Accepted entry) override;
  void accept(const Succession& succession) override;

  /// Makes everything since the last commit durable. Requires `checkpoint` to be the signed `head()`.
  void commit(Checkpoint checkpoint);
  /// Discards everything since the last commit.
  void roll_back();

 private:
  void begin() {
    if (!database_.in_transaction()) database_.run("BEGIN IMMEDIATE");
  }

  /// Founding entries stay plain text, so that SQL can find the successions.
  void append_founding(std::string_view entry);
  void add_to_tree(std::string_view entry);

  Database database_;
  StoredLog log_;
  HashRows hashes_{database_};
  Lineage lineage_;
  std::optional<Tables> tables_{std::in_place, database_, lineage_.parameters()};
  Checkpoint checkpoint_;
  /// The right edge of the log's Merkle tree, with and without the uncommitted entries.
  Frontier tree_;
  Frontier committed_tree_;
};

}  // namespace ledger
