#pragma once

#include <fmt/core.h>

#include "ledger/base/cores.hpp"
#include "ledger/base/files.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/saved_state.hpp"

namespace ledger {

/// Manages the folder in which a validator or a resumable audit saves its state and its latest checkpoint.
/// The state can be rebuilt from the log, but the checkpoint cannot: it is what detects a later fork. So the
/// checkpoint is stored twice, in state.db and in its own file, and either copy can repair the other.
class ReplayFolder {
 public:
  /// Without a folder, the state is temporary. Throws `BadInput` if another program is using the folder.
  ReplayFolder(std::optional<std::filesystem::path> folder, Notice notice)
      : folder_(std::move(folder)), notice_(std::move(notice)) {
    if (!folder_) return;
    make_folders(*folder_);
    const std::filesystem::path place = std::filesystem::canonical(*folder_);
    if (place == seals_in(place.parent_path()) && DataFolder::exists(place.parent_path()))
      throw BadInput(folder_->string() + " holds a node's own state; give --state a folder of its own");
    std::optional<Descriptor> lock = try_lock(*folder_);
    if (!lock) throw BadInput(folder_->string() + " is in use by another audit or validator");
    lock_ = std::move(*lock);
    sweep_drafts(*folder_);
  }

  /// The saved state, with any entries applied since.
  [[nodiscard]] SavedState& state() {
    try {
      return state_ ? *state_ : state_.emplace(folder_);
    } catch (const DamagedStore& damage) {
      if (!discard_if_damaged(damage)) throw;
      return state_.emplace(folder_);
    }
  }

  /// The checkpoint that a log with this key must extend. It is empty if the key is new, and may belong to a
  /// successor. Throws if both copies are lost, or if the folder already follows a successor of this key.
  [[nodiscard]] Checkpoint seen(const VerifierKey& key) {
    const std::optional<SavedState::Head>& head = state().committed();
    Checkpoint replayed = head ? head->checkpoint : Checkpoint::none();
    if (!folder_) return replayed;
    const std::optional<std::string> note = read_file_if_present(seen_file(), limits::reply_bytes);
    const auto from_file = open_checkpoint(note.value_or(""), key);
    if (head && head->lineage.key() != key) {
      if (!head->lineage.admits(key)) throw_wrong_key(key);
      return from_file.value_or(Checkpoint::none());
    }
    if (from_file && from_file->size >= replayed.size) return *from_file;
    if (head) {
      notice_(fmt::format("{} was lost or damaged, and is written again.", seen_file().string()));
      replace_file(seen_file(), replayed.note);
    } else if (note) {
      throw_checkpoint_lost(
          fmt::format("{} is damaged, or another ledger's: {}", seen_file().string(), from_file.error()));
    }
    return replayed;
  }

  /// Throws `BadInput`, to say that the key belongs to neither the folder's ledger nor a successor.
  [[noreturn]] void throw_wrong_key(const VerifierKey& key) {
    throw BadInput("{} holds the ledger of {}, not of {}; use another folder", folder_.value().string(),
                   state().committed().value().lineage.key().text(), key.text());
  }

  /// Saves the state durably. Requires the checkpoint to cover exactly the applied entries.
  void save(const Checkpoint& checkpoint) {
    if (const auto& head = state().committed(); head && head->checkpoint.size == checkpoint.size) return;
    if (folder_) replace_file(seen_file(), checkpoint.note);
    state().commit(checkpoint);
    if (folder_) state().sync();
  }

  /// Discards the entries applied since the last save.
  void roll_back() { state_.reset(); }

  /// Deletes the state and returns true, if the damage is in the state's file.
  [[nodiscard]] bool discard_if_damaged(const DamagedStore& damage) {
    if (!folder_ || damage.file_name != SavedState::file_name) return false;
    if (!std::filesystem::exists(seen_file()))
      throw_checkpoint_lost(fmt::format("{}, and {} is gone", damage.what(), seen_file().string()));
    notice_(fmt::format("{}. Replaying from the start.", damage.what()));
    state_.reset();
    SavedState::discard(*folder_);
    return true;
  }

 private:
  [[nodiscard]] std::filesystem::path seen_file() const { return folder_.value() / "seen.checkpoint"; }

  [[noreturn]] void throw_checkpoint_lost(std::string_view how) const {
    throw Corruption(
        "{}. The last verified checkpoint is therefore unknown. Restore the folder from its latest "
        "backup, or start with a new folder; a validator that starts again also needs a new key",
        how);
  }

  std::optional<std::filesystem::path> folder_;
  Notice notice_;
  Descriptor lock_;
  std::optional<SavedState> state_;
};

}  // namespace ledger
