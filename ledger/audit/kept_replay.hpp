#pragma once

#include "ledger/base/cores.hpp"
#include "ledger/base/files.hpp"
#include "ledger/store/kept_state.hpp"

namespace ledger {

/// The folder of an audit that resumes, or of a validator: the state, and the checkpoint that it has come to.
/// The state can be replayed afresh, but what was seen cannot, so the checkpoint is in a file of its own too.
/// Either copy mends the other.
class KeptReplay {
 public:
  /// Without a folder, it lasts as long as this object. Throws `BadInput` if another program is using it.
  KeptReplay(std::optional<std::filesystem::path> folder, Notice notice);

  /// As last kept, with whatever was absorbed since.
  [[nodiscard]] KeptState& state();
  /// What any log of that key must extend from now on: nothing yet, if the key may be a successor's. Throws
  /// if the folder has lost both copies, or has gone on to a successor of that key.
  [[nodiscard]] Checkpoint seen(const VerifierKey& key);
  /// Throws `BadInput`, to say that the key is neither the folder's nor a successor's.
  [[noreturn]] void refuse_key(const VerifierKey& key);

  /// Requires the checkpoint of all that the state has absorbed. It is durable on return.
  void keep(const Checkpoint& checkpoint);
  /// Drops what was absorbed since.
  void abandon() { state_.reset(); }
  /// Empties the state, if that is what is damaged.
  [[nodiscard]] bool start_afresh(const DamagedStore& damage);

 private:
  [[nodiscard]] std::filesystem::path seen_file() const { return folder_.value() / "seen.checkpoint"; }
  [[noreturn]] void lost_track(std::string_view how) const;

  std::optional<std::filesystem::path> folder_;
  Notice notice_;
  Descriptor lock_;
  std::optional<KeptState> state_;
};

}  // namespace ledger
