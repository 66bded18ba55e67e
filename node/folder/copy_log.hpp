#pragma once

#include <functional>

#include "ledger/base/cores.hpp"
#include "ledger/log/tile.hpp"
#include "node/core/options.hpp"

namespace node {

/// Hears how far a long job has come, in words and often. It may throw to end the job.
using StatusReport = std::function<void(const std::string& status)>;

/// Logs now and then how far a replay has come, and tells the watcher always.
[[nodiscard]] ledger::ProgressReport logged_progress(StatusReport report = {});

/// Replays a source into a folder's store, all or nothing, with progress in the log. Returns the checkpoint
/// that the store then holds. Throws `Refused` on a fork or an illegal entry, and `BadInput` if a flag
/// disagrees with the source's ledger.
ledger::Checkpoint copy_log(const std::filesystem::path& folder, ledger::LogSource& source,
                            const LedgerOptions& options, const StatusReport& report = {});

}  // namespace node
