#pragma once

// Makes a new ledger.db from only the old one's entries and checkpoint, so that damage to any other table is
// not copied. A rebuild is all or nothing, and signs nothing.

#include <memory>

#include "node/folder/copy_log.hpp"
#include "node/folder/scratch_folder.hpp"

namespace node {

/// `--rebuild`. Keeps the old file beside the new one, and returns the checkpoint that both hold.
ledger::Checkpoint rebuild(const RebuildOptions& options);

// A store with an older schema is migrated by a rebuild, and is unchanged until that has succeeded. All of
// these require the folder to be locked.

/// For a sequencer or a member. Earlier releases kept no guard, so their folders may sign without one.
void migrate_for_signing(const LedgerOptions& options, const StatusReport& report = {});

/// For a replica or a restore. Returns whether there was anything to migrate. `finish` gets the folder of the
/// new store before that replaces the old one, and may throw to cancel the migration.
bool migrate_for_copying(LedgerOptions options, const StatusReport& report,
                         const std::function<void(const fs::path&)>& finish = {});

/// For a read-only node: a temporary data folder in the current schema, or null if none is needed.
[[nodiscard]] std::unique_ptr<ScratchFolder> migrated_copy(const LedgerOptions& options,
                                                           const StatusReport& report);

}  // namespace node
