#pragma once

#include <filesystem>
#include <optional>

#include "ledger/store/stored_log.hpp"
#include "ledger/store/tables.hpp"

namespace ledger {

/// The one writer of a store. Entries gather in a SQLite transaction until `commit` makes them, the state,
/// the tree and the checkpoint durable together. Readers see none of it before.
///
/// After any exception the outcome is unknown: destroy the writer, and open a new one to learn it.
class Writer final : public Destination {
 public:
  /// Opens a ledger, and checks its checkpoint against the key and the tree. Does not read history.
  explicit Writer(const std::filesystem::path& database);
  /// Starts a ledger where there is none. It exists from the first commit.
  Writer(const std::filesystem::path& database, const Genesis& genesis);

  /// Whether a first commit was ever made there. Changes nothing.
  [[nodiscard]] static bool exists(const std::filesystem::path& database);

  /// As of the last commit.
  [[nodiscard]] const Checkpoint& checkpoint() const { return checkpoint_; }
  /// With the entries that are not committed yet.
  [[nodiscard]] TreeHead head() const { return {tree_.size(), tree_.root()}; }
  [[nodiscard]] std::uint64_t size() const { return tree_.size(); }
  /// Of the first `size` entries, which it must have.
  [[nodiscard]] Hash root_at(std::uint64_t size);
  [[nodiscard]] bool extends(const TreeHead& earlier) {
    return earlier.size <= size() && root_at(earlier.size) == earlier.root;
  }
  /// Whether anything was begun since the last commit or roll-back.
  [[nodiscard]] bool pending() const { return database_.in_transaction(); }
  [[nodiscard]] StoredLog& log() { return log_; }

  /// The first receipt of a transaction that is already in the ledger.
  [[nodiscard]] std::optional<Receipt> find_repeat(const Verified& transaction);
  /// Appends a new entry, or finds it repeated. The receipt holds only once it is committed.
  [[nodiscard]] Result<Receipt> submit(const Verified& transaction, std::uint64_t time_ms);

  /// For a replay, of entries that someone else made.
  [[nodiscard]] const contract::StateView& state() override;
  [[nodiscard]] const Lineage& lineage() override { return lineage_; }
  void accept(Accepted entry) override;
  void accept(const Succession& succession) override;

  /// Requires the checkpoint to be of `head()`.
  void commit(Checkpoint checkpoint);
  void roll_back();

 private:
  void begin();
  void append(std::string_view entry);

  Database database_;
  StoredLog log_;
  Lineage lineage_;
  std::optional<Tables> tables_{std::in_place, database_, lineage_.parameters()};
  Checkpoint checkpoint_;
  Frontier tree_;
  Frontier committed_tree_;
};

}  // namespace ledger
