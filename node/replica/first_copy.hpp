#pragma once

#include "ledger/format/genesis.hpp"
#include "node/core/options.hpp"
#include "node/routes/startup.hpp"

namespace node {

/// The genesis of a replica's ledger. An empty folder is first filled from the upstream, however long that
/// takes; if the upstream's log is illegal from the start, this says so until the node is stopped.
[[nodiscard]] ledger::Genesis open_or_copy(const Options& options, Startup& startup);

}  // namespace node
