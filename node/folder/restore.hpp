#pragma once

// The jobs that fill a data folder from another copy of the ledger: `--restore` and `--succeed`.

#include "ledger/format/entry.hpp"
#include "ledger/log/tile.hpp"
#include "node/core/options.hpp"

namespace node {

/// Fills an empty data folder, or extends an older copy, from another copy of the log. It is all or nothing,
/// never shortens a ledger, and needs no log key. Returns and throws as `copy_log` does. Requires the data
/// folder to be locked.
ledger::Checkpoint restore_log(const RestoreOptions& options, ledger::LogSource& source);
/// Restores the log and the names from `options.source`: a URL, a data folder or an export.
ledger::Checkpoint restore(const RestoreOptions& options);

struct Succeeded {
  ledger::Succession succession;
  ledger::Checkpoint checkpoint;
  /// How many of the source's entries came after those that the successor took over.
  std::uint64_t left_behind = 0;
  /// A sentence about each revocation in those entries.
  std::vector<std::string> dropped_revocations;
};

/// Replays what `--succeed` names into a new data folder, and adds a succession. The source is only read. It
/// is all or nothing: a failure leaves no ledger, and no key or folder that was made for it. Throws `Refused`
/// if the source cannot be trusted or holds an illegal entry, with the `--up-to` that would work.
Succeeded succeed(const SucceedOptions& options);

}  // namespace node
