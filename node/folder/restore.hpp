#pragma once

// Fills an empty data folder, or extends an older copy, from another copy of the log. It is all or nothing,
// and never shortens a ledger. Nothing here signs, or needs the log key. Both return and throw as `copy_log`
// does.

#include "ledger/log/tile.hpp"
#include "node/core/options.hpp"

namespace node {

ledger::Checkpoint restore(const RestoreOptions& options, ledger::LogSource& source);
/// Restores the log and the names from `options.source`: a URL, a data folder or an export.
ledger::Checkpoint restore(const RestoreOptions& options);

}  // namespace node
