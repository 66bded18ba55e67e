#pragma once

#include "contract/overlay.hpp"
#include "ledger/format/lineage.hpp"
#include "ledger/store/state_tree.hpp"

namespace ledger {

/// The state that a replay has reached, in a file that can be made again from the log. An audit, a validator
/// and a node's sealer each have one. The tree's records are the state, so every read is checked against the
/// root, and `DamagedStore` is thrown in place of a wrong answer.
///
/// Other connections see only what is committed. To drop the rest, and after any exception, make a new one.
class KeptState final : private contract::StateView {
 public:
  static constexpr const char* file_name = "state.db";

  /// How far a file has come.
  struct Head {
    Lineage lineage;
    Checkpoint checkpoint;
    StateTree::Top top;

    /// Empty before the first commit.
    [[nodiscard]] static std::optional<Head> read(Database& database);
  };

  /// Without a folder, it is a scratch file.
  explicit KeptState(const std::optional<std::filesystem::path>& folder);
  KeptState(const KeptState&) = delete;
  KeptState& operator=(const KeptState&) = delete;

  /// Requires that nothing has the file open.
  static void discard(const std::filesystem::path& folder);

  [[nodiscard]] const std::optional<Head>& committed() const { return committed_; }
  /// Entries taken in, committed or not.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const contract::StateView& state() const { return overlay_.value(); }
  [[nodiscard]] const Lineage& lineage() const { return lineage_; }
  /// For tables that are to be committed with the state.
  [[nodiscard]] Database& database() { return database_; }

  /// Entry 0, and then each later one.
  void begin(const Genesis& genesis);
  void absorb(contract::Diff diff);
  void absorb(const Succession& succession);

  [[nodiscard]] Hash root() { return flush().root; }
  /// Requires the checkpoint of the entries taken in. It is quick, and a power cut may undo it until `sync`.
  void commit(const Checkpoint& checkpoint);
  void sync();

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
  /// The same few records change with almost every entry, so diffs pile up here first.
  std::optional<contract::Overlay> overlay_;
};

}  // namespace ledger
