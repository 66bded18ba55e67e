#pragma once

// Makes a new ledger.db from only the old one's entries and checkpoint, so that damage to any other table is
// not copied. A rebuild is all or nothing, and signs nothing.

#include "node/folder/copy_log.hpp"
#include "node/folder/scratch_folder.hpp"

namespace node {

/// Gets the folder of the new store before that replaces the old one. It may throw to cancel the rebuild.
using BeforeReplacing = std::function<void(const fs::path& new_folder)>;

/// Requires the data folder to be locked. Returns the checkpoint that both stores hold.
ledger::Checkpoint rebuild_store(const LedgerOptions& options, const StatusReport& report,
                                 const BeforeReplacing& before_replacing);

/// `--rebuild`. Keeps the old file beside the new one.
ledger::Checkpoint rebuild(const RebuildOptions& options);

}  // namespace node
