#pragma once

#include "ledger/format/entry.hpp"
#include "node/core/context.hpp"
#include "node/core/options.hpp"
#include "node/routes/startup.hpp"

namespace node {

/// Returns the lineage of a replica's ledger. If the folder is empty, or has not yet followed a succession to
/// `--key`, it is first filled from the upstream, however long that takes. If the upstream's log is illegal,
/// this reports that until the node is stopped.
[[nodiscard]] ledger::Lineage open_or_copy(const ReplicaOptions& options, DiskReserve& disk,
                                           Startup& startup);

/// The role of a node that follows another's log, checks all of it, and signs nothing.
/// Requires the data folder to hold a ledger.
[[nodiscard]] std::unique_ptr<Role> make_replica(Context& context, const ReplicaOptions& options,
                                                 const std::stop_token& stopping);

}  // namespace node
