#pragma once

#include "node/core/context.hpp"
#include "node/core/options.hpp"

namespace node {

/// The role of a node that follows another's log, checks all of it, and signs nothing.
/// Requires the data folder to hold a ledger.
[[nodiscard]] std::unique_ptr<Role> make_replica(Context& node, const ReplicaOptions& options,
                                                 const std::stop_token& stopping);

}  // namespace node
