#pragma once

// Makes a new ledger.db from only the old one's entries and checkpoint, so that damage to any other table is
// not copied. A rebuild is all or nothing, and signs nothing.

#include "node/folder/copy_log.hpp"
#include "node/folder/scratch_folder.hpp"

namespace node {

/// `--rebuild`. Keeps the old file beside the new one, and returns the checkpoint that both hold.
ledger::Checkpoint rebuild(const RebuildOptions& options);

/// The steps of a rebuild, in order. Requires the data folder to be locked.
class StoreRebuilder {
 public:
  explicit StoreRebuilder(const LedgerOptions& options);

  /// Builds the new store in `folder()`. Throws `Refused` if the log itself is damaged or illegal.
  ledger::Checkpoint replay_own_entries(const StatusReport& report);
  /// Throws `IoError` if either database still has a write-ahead log, without which it is incomplete.
  void require_closed() const;
  /// Atomic, so that there is a complete ledger.db at every moment. Also copies a predecessor's checkpoint.
  void replace_old() const;

  [[nodiscard]] const fs::path& folder() const { return folder_.path(); }
  [[nodiscard]] const fs::path& old_file() const { return old_; }

 private:
  [[nodiscard]] fs::path new_file() const { return ledger::schema::database_in(folder()); }

  const LedgerOptions& options_;
  fs::path old_;
  ScratchFolder folder_;
};

}  // namespace node
