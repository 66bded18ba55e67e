#pragma once

#include "ledger/format/lineage.hpp"
#include "node/core/disk_reserve.hpp"
#include "node/core/options.hpp"
#include "node/routes/startup.hpp"

namespace node {

/// The founding entries of a replica's ledger. A folder that is empty, or has yet to follow a succession to
/// `--key`, is first filled from the upstream, however long that takes; if the upstream's log is illegal
/// already, this says so until the node is stopped.
[[nodiscard]] ledger::Lineage open_or_copy(const ReplicaOptions& options, DiskReserve& disk,
                                           Startup& startup);

}  // namespace node
