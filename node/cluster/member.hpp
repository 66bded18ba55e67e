#pragma once

#include "node/guard/rollback_alarm.hpp"

namespace node {

/// The role of one of several nodes that share a log key. It orders writes while it is elected, and otherwise
/// forwards them. Either way it replays and signs what etcd has agreed.
/// Requires the data folder to hold a ledger whose log key is `key`.
[[nodiscard]] std::unique_ptr<Role> make_member(Context& node, const MemberOptions& options,
                                                const ledger::SigningKey& key, RollbackAlarm& rollback);

}  // namespace node
