#pragma once

#include <functional>

#include "ledger/log/tile.hpp"
#include "node/core/options.hpp"

namespace node {

/// Hears how far a long job has come, in words and often. It may throw to end the job.
using Watcher = std::function<void(const std::string& how_far)>;

/// Replays a source into a folder's store, all or nothing, with progress in the log. Returns the checkpoint
/// that the store then holds. Throws `Refused` on a fork or an illegal entry, and `BadInput` if a flag
/// disagrees with the source's genesis.
ledger::Checkpoint refill(const std::filesystem::path& folder, ledger::LogSource& source,
                          const Options& options, const Watcher& watcher = {});

}  // namespace node
