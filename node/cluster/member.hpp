#pragma once

#include "node/cluster/etcd.hpp"
#include "node/folder/founding.hpp"
#include "node/guard/guard.hpp"
#include "node/guard/rollback_alarm.hpp"
#include "node/routes/startup.hpp"

namespace node {

/// Opens the ledger in a member's data folder. For an empty folder, it waits for etcd and then takes the
/// cluster's genesis, or creates one. A successor's log is copied from another member. Throws if the folder
/// holds another ledger than the cluster's.
[[nodiscard]] OwnLedger open_or_join(const MemberOptions& options, Startup& startup);

/// Compares the writer's log with the head in etcd, or makes it the cluster's log if etcd has none. Throws
/// `Refused` if they cannot be the same log, or if etcd is behind the guard. Returns the checkpoints that the
/// key had signed before etcd was read, longest first.
std::vector<Guard::Signed> check_against_etcd(const MemberOptions& options, Etcd& etcd,
                                              ledger::Writer& writer);

/// The role of one of several nodes that share a log key. It orders writes while it is elected, and otherwise
/// forwards them. Either way it replays and signs what etcd has agreed.
/// Requires the data folder to hold a ledger whose log key is `key`.
[[nodiscard]] std::unique_ptr<Role> make_member(Context& context, const MemberOptions& options,
                                                const ledger::SigningKey& key, RollbackAlarm& rollback);

}  // namespace node
