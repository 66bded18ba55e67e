#pragma once

#include "ledger/base/cores.hpp"
#include "ledger/base/files.hpp"
#include "ledger/store/saved_state.hpp"

namespace ledger {

/// Manages the folder in which a validator or a resumable audit saves its state and its latest checkpoint.
/// The state can be rebuilt from the log, but the checkpoint cannot: it is what detects a later fork. So the
/// checkpoint is stored twice, in state.db and in its own file, and either copy can repair the other.
class ReplayFolder {
 public:
  /// Without a folder, the state is temporary. Throws `BadInput` if another program is using the folder.
  ReplayFolder(std::optional<std::filesystem::path> folder, Notice notice);

  /// The saved state, with any entries applied since.
  [[nodiscard]] SavedState& state();
  /// The checkpoint that a log with this key must extend. It is empty if the key is new, and may belong to a
  /// successor. Throws if both copies are lost, or if the folder already follows a successor of this key.
  [[nodiscard]] Checkpoint seen(const VerifierKey& key);
  /// Throws `BadInput`, to say that the key belongs to neither the folder's ledger nor a successor.
  [[noreturn]] void throw_wrong_key(const VerifierKey& key);

  /// Saves the state durably. Requires the checkpoint to cover exactly the applied entries.
  void save(const Checkpoint& checkpoint);
  /// Discards the entries applied since the last save.
  void roll_back() { state_.reset(); }
  /// Deletes the state and returns true, if the damage is in the state's file.
  [[nodiscard]] bool discard_if_damaged(const DamagedStore& damage);

 private:
  [[nodiscard]] std::filesystem::path seen_file() const { return folder_.value() / "seen.checkpoint"; }
  [[noreturn]] void throw_checkpoint_lost(std::string_view how) const;

  std::optional<std::filesystem::path> folder_;
  Notice notice_;
  Descriptor lock_;
  std::optional<SavedState> state_;
};

}  // namespace ledger
