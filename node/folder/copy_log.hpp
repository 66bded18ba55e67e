#pragma once

#include <functional>

#include "ledger/base/cores.hpp"
#include "ledger/log/tile.hpp"
#include "node/core/options.hpp"

namespace node {

/// Called often with a sentence about the progress of a long job. It may throw to end the job.
using StatusReport = std::function<void(const std::string& status)>;

/// Logs a replay's progress every few seconds, and passes every update to `report`.
[[nodiscard]] ledger::ProgressReport logged_progress(StatusReport report = {});

/// Replays a source into a folder's store, all or nothing, with progress in the log. Returns the checkpoint
/// that the store then holds. Throws `Refused` on a fork or an illegal entry, and `BadInput` if a flag
/// disagrees with the source's ledger.
ledger::Checkpoint copy_log(const fs::path& folder, ledger::LogSource& source, const LedgerOptions& options,
                            const StatusReport& report = {});

}  // namespace node
