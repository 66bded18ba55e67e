#include "ledger/audit/replay_folder.hpp"

#include <fmt/core.h>

#include "ledger/store/data_folder.hpp"

namespace ledger {

ReplayFolder::ReplayFolder(std::optional<std::filesystem::path> folder, Notice notice)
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

SavedState& ReplayFolder::state() {
  try {
    return state_ ? *state_ : state_.emplace(folder_);
  } catch (const DamagedStore& damage) {
    if (!discard_if_damaged(damage)) throw;
    return state_.emplace(folder_);
  }
}

Checkpoint ReplayFolder::seen(const VerifierKey& key) {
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

void ReplayFolder::throw_wrong_key(const VerifierKey& key) {
  throw BadInput(fmt::format("{} holds the ledger of {}, not of {}; use another folder",
                             folder_.value().string(), state().committed().value().lineage.key().text(),
                             key.text()));
}

void ReplayFolder::save(const Checkpoint& checkpoint) {
  if (const auto& head = state().committed(); head && head->checkpoint.size == checkpoint.size) return;
  if (folder_) replace_file(seen_file(), checkpoint.note);
  state().commit(checkpoint);
  if (folder_) state().sync();
}

bool ReplayFolder::discard_if_damaged(const DamagedStore& damage) {
  if (!folder_ || damage.file_name != SavedState::file_name) return false;
  if (!std::filesystem::exists(seen_file()))
    throw_checkpoint_lost(fmt::format("{}, and {} is gone", damage.what(), seen_file().string()));
  notice_(fmt::format("{}. Replaying from the start.", damage.what()));
  state_.reset();
  SavedState::discard(*folder_);
  return true;
}

void ReplayFolder::throw_checkpoint_lost(std::string_view how) const {
  throw Corruption(
      fmt::format("{}. The last verified checkpoint is therefore unknown. Restore the folder from its latest "
                  "backup, or start with a new folder; a validator that starts again also needs a new key",
                  how));
}

}  // namespace ledger
