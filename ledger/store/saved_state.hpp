#pragma once

#include "contract/state_view.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/store/state_tree.hpp"

namespace ledger {

/// Stores the state that a replay has reached, as a Merkle tree in a SQLite file that can be rebuilt from the
/// log. An audit, a validator and a node's sealer each have one. Every read is verified against the tree's
/// root, and throws `DamagedStore` on a mismatch.
///
/// Other connections see only committed changes. To discard uncommitted ones, and after any exception,
/// destroy the object and open a new one.
class SavedState final : private contract::StateView {
 public:
  static constexpr const char* file_name = "state.db";

  /// What the last commit covered.
  struct Head {
    Lineage lineage;
    Checkpoint checkpoint;
    StateTree::Top top;

    /// Empty before the first commit.
    [[nodiscard]] static std::optional<Head> read(Database& database);
  };

  /// Without a folder, it uses a temporary file.
  explicit SavedState(const std::optional<std::filesystem::path>& folder);
  SavedState(const SavedState&) = delete;
  SavedState& operator=(const SavedState&) = delete;

  /// Deletes the file. Requires that nothing has it open.
  static void discard(const std::filesystem::path& folder) { Database::discard(folder / file_name); }

  [[nodiscard]] const std::optional<Head>& committed() const { return committed_; }
  /// The number of entries applied, committed or not.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const contract::StateView& state() const { return overlay_.value(); }
  [[nodiscard]] const Lineage& lineage() const { return lineage_; }
  /// For other tables that must be committed together with the state.
  [[nodiscard]] Database& database() { return database_; }

  /// Call `begin` for entry 0, and `absorb` for each later entry.
  void begin(const Genesis& genesis);

  void absorb(contract::Diff diff) {
    overlay_.value().absorb(std::move(diff));
    size_ += 1;
    if (overlay_->is_full() || tree_.is_cache_full()) flush();
  }

  void absorb(const Succession& succession) {
    lineage_.add(succession);
    size_ += 1;
  }

  [[nodiscard]] Hash root() { return flush().root; }
  /// Requires the checkpoint to cover exactly the applied entries. The commit is not durable until `sync`.
  void commit(const Checkpoint& checkpoint);
  void sync() { database_.execute("COMMIT; PRAGMA wal_checkpoint(PASSIVE); BEGIN"); }

 private:
  [[nodiscard]] contract::Parameters parameters() const override { return lineage_.parameters(); }
  [[nodiscard]] std::uint64_t creator_game_count() const override;
  void look_up(const AnyLookup& lookup) const override;
  [[nodiscard]] contract::Game with_board(const Record<records::Games>& record) const;

  StateTree::Top flush();

  mutable Database database_;
  std::optional<Head> committed_;
  mutable StateTree tree_;
  Lineage lineage_;
  std::uint64_t size_ = 0;
  /// Buffers diffs in memory, because almost every entry changes the same few records.
  std::optional<contract::Overlay> overlay_;
};

}  // namespace ledger
