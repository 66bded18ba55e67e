#pragma once

// Makes a data folder from a log, by replay. Nothing here signs, or needs the log key. Each returns the
// checkpoint that the folder then holds, and throws `Refused` on a fork or an illegal entry.

#include "ledger/log/tile.hpp"
#include "node/core/options.hpp"

namespace node {

/// Fills an empty folder, or extends an older copy. All or nothing, and never shortens it.
ledger::Checkpoint restore(const Options& options, ledger::LogSource& source);
/// From what `--restore` names: a URL, a data folder or a folder of tiles.
ledger::Checkpoint restore(const Options& options);

/// Makes ledger.db anew from nothing but its entries and its checkpoint. The old file is kept beside it.
ledger::Checkpoint rebuild(const Options& options);

}  // namespace node
