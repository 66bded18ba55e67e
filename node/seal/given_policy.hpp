#pragma once

#include "ledger/log/policy.hpp"
#include "node/core/options.hpp"

namespace node {

/// `--policy`, or else one that asks for nothing. Throws `BadInput` with the file, the line and the cause.
[[nodiscard]] ledger::Policy given_policy(const RoleOptions& role);

/// Throws `BadInput` if no `--policy` is given, but the folder last ran under one with cosigners. Requires
/// the data folder to be locked, and the node not to be read-only.
void require_policy_kept(const RoleOptions& role);

}  // namespace node
