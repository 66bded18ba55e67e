#pragma once

// How members come to agree on one genesis: the first to put its own in etcd wins.

#include "node/cluster/etcd.hpp"
#include "node/folder/founding.hpp"
#include "node/guard/guard.hpp"
#include "node/routes/startup.hpp"

namespace node {

/// The ledger in a member's data folder. For an empty folder this waits for etcd, and takes the cluster's
/// genesis or founds it; a successor's log it copies from a member. Throws if the folder's ledger cannot be
/// the cluster's.
[[nodiscard]] OwnLedger open_or_join(const MemberOptions& options, Startup& startup);

/// Makes the writer's log the cluster's if etcd holds none, and else compares the two as far as etcd alone
/// allows. Throws `Refused` if they cannot be one log, or if etcd is behind the guard. Returns
/// what the key is known to have signed, as it was before etcd was read, with the longest first.
std::vector<Guard::Signed> check_against_etcd(const MemberOptions& options, Etcd& etcd,
                                              ledger::Writer& writer);

}  // namespace node
