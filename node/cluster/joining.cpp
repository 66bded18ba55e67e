// How members come to agree on one genesis: the first to put its own in etcd wins.

#include "node/cluster/member.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/api/remote_log.hpp"
#include "node/cluster/layout.hpp"
#include "node/core/logging.hpp"
#include "node/folder/copy_log.hpp"
#include "node/folder/follower.hpp"

namespace node {
namespace {

using Health = Startup::Health;

/// Reads the genesis and the head.
Etcd::Reply read_ledger(Etcd& etcd) {
  return etcd.run({.reads = {{layout::genesis_key}, {layout::head_key}}});
}

/// Stores the genesis and the head, unless another member did so first. Returns what etcd then holds.
Etcd::Reply initialise_etcd(Etcd& etcd, const ledger::Lineage& lineage, const ledger::TreeHead& head) {
  Etcd::Reply answer = etcd.run(
      {.conditions = {{layout::genesis_key}, {layout::head_key}},
       .puts = {{layout::genesis_key, lineage.text()}, {layout::head_key, layout::Head{head}.text()}},
       .reads = {{layout::genesis_key}, {layout::head_key}}});
  if (answer.succeeded)
    logging::info("the cluster starts from ledger {}, at size {}", lineage.id().hex(), head.size);
  return answer;
}

/// Whether the log key has already signed a ledger. If so, the member that holds it must start the cluster.
bool has_history(const MemberOptions& options) {
  const Guard guard(options, make_genesis(options).lineage.key());
  return options.origin ? !guard.read().empty() : guard.has_any_origin();
}

std::string agree_on_genesis(const MemberOptions& options, Etcd& etcd, Startup& startup) {
  // Members are often started together, and one with history should win over those with none.
  constexpr int rounds_to_wait = 2;
  for (int empty_rounds = 0;;) {
    try {
      if (const auto genesis = read_ledger(etcd).value(0)) return *genesis;
      if (++empty_rounds <= rounds_to_wait) {
        startup.wait(Health::troubled, "etcd holds no ledger yet");
      } else if (has_history(options)) {
        startup.wait(Health::troubled,
                     "etcd holds no ledger, but the guard checkpoint shows that the log key has one; waiting "
                     "for a member that holds it. A new ledger needs its own --origin or --log-key");
      } else {
        const ledger::Lineage draft = make_genesis(options).lineage;
        (void)initialise_etcd(etcd, draft, {1, ledger::leaf_hash(draft.genesis().text())});
      }
    } catch (const NoAgreement& error) {
      startup.wait(Health::troubled, fmt::format("waiting for etcd: {}", error.what()));
    }
  }
}

OwnLedger own_ledger(const MemberOptions& options, const ledger::Lineage& lineage) {
  require_same_ledger(options, lineage);
  return {lineage, load_log_key(options, lineage)};
}

/// Copies the log from the first peer that can serve it. Throws `NoAgreement` if none could.
void copy_from_any(const std::vector<layout::Peer>& peers, const MemberOptions& options,
                   const ledger::VerifierKey& key, Startup& startup) {
  const auto progress = logged_progress(
      [&](const std::string& status) { startup.report(Health::troubled, "this member " + status); });
  std::string failure = "none is up";
  for (const layout::Peer& peer : peers) {
    if (peer.url == options.advertise) continue;
    try {
      client::Http http(peer.url, {.stop = startup.stop(), .proxy_use = client::ProxyUse::none});
      client::RemoteLog source(http);
      const Followed followed = Follower(options.data, key).step(source, progress);
      if (followed) return;
      failure = fmt::format("{}: {}", peer.url, followed.error().text());
    } catch (const std::runtime_error& error) {
      failure = fmt::format("{}: {}", peer.url, error.what());
    }
  }
  throw NoAgreement(failure);
}

/// A successor's key must not sign a log that ends before its succession. So a new member starts from a
/// peer's checkpoint.
void copy_successor(const MemberOptions& options, const ledger::VerifierKey& key, Etcd& etcd,
                    Startup& startup) {
  const std::string waiting = "waiting for a member that holds the successor's log: ";
  while (true) {
    try {
      const Etcd::Reply members = etcd.run({.reads = {layout::all_members()}});
      return copy_from_any(layout::peers_in(members.found[0]), options, key, startup);
    } catch (const NoAgreement& error) {
      startup.wait(Health::troubled, waiting + error.what());
    }
  }
}

bool is_healthy(const layout::Peer& peer) try {
  client::Http http(peer.url, {.timeout = 1s, .proxy_use = client::ProxyUse::none});
  return http.get("/healthz", limits::note_bytes).status == 200;
} catch (const std::runtime_error&) {
  return false;
}

/// A running member confirms that the cluster's log is the newest. Etcd alone does not: it may be a copy as
/// old as the folder, and still list the members of that time.
void require_known_newest(const MemberOptions& options, Etcd& etcd, const Guard& guard,
                          std::uint64_t size) try {
  guard.require_known_newest(size, options.confirmed_size);
} catch (const Refused& refusal) {
  const auto confirms = [&](const layout::Peer& peer) {
    return peer.url != options.advertise && is_healthy(peer);
  };
  if (std::ranges::none_of(layout::peers_in(etcd.run({.reads = {layout::all_members()}}).found[0]), confirms))
    throw NoAgreement("no other member is up, and {}", refusal.what());
}

}  // namespace

OwnLedger open_or_join(const MemberOptions& options, Startup& startup) {
  Etcd etcd(options.etcd, startup.stop());
  if (!ledger::Writer::exists(options.database())) {
    const Result<ledger::Lineage> agreed = ledger::Lineage::parse(agree_on_genesis(options, etcd, startup));
    if (!agreed) throw Corruption("the genesis in etcd is damaged: " + agreed.error().detail);
    const OwnLedger own = own_ledger(options, *agreed);
    set_guard_need(options.data, GuardNeed::none);
    if (agreed->is_successor()) {
      copy_successor(options, agreed->key(), etcd, startup);
    } else {
      create_store(options.database(), own);
    }
  }

  ledger::Writer writer(options.database());
  OwnLedger own = own_ledger(options, writer.lineage());
  // A folder that is behind its guard may still catch up from etcd. `AgreedLog` checks that it does.
  const Guard guard(options, own.lineage.key());
  own.locks = guard.lock(Guard::Lock::shared);
  std::vector<Guard::Signed> not_ahead = guard.read();
  std::erase_if(not_ahead, [&](const Guard::Signed& each) { return each.checkpoint.size > writer.size(); });
  guard.require_caught_up(writer, not_ahead);
  try {
    check_against_etcd(options, etcd, writer);
  } catch (const NoAgreement& error) {
    logging::warn("serving reads while waiting for etcd: {}", error.what());
  }
  return own;
}

std::vector<Guard::Signed> check_against_etcd(const MemberOptions& options, Etcd& etcd,
                                              ledger::Writer& writer) {
  // Read the guard before etcd. Members may share a guard, so a later read could be newer than etcd's reply.
  const Guard guard(options, writer.lineage().key());
  std::vector<Guard::Signed> signed_before = guard.read_with_shown();
  Etcd::Reply held = read_ledger(etcd);
  if (!held.value(0)) {
    guard.require_caught_up(writer, signed_before);
    guard.require_known_newest(writer.size(), options.confirmed_size);
    held = initialise_etcd(etcd, writer.lineage(), writer.head());
  }
  if (held.value(0) != writer.lineage().text()) {
    throw Refused(
        "{} holds another ledger than the cluster's; join with an empty data folder, or give this ledger its "
        "own --etcd-prefix",
        options.data);
  }
  const ledger::TreeHead agreed = layout::Head::parse(held.value(1)).tree;
  if (writer.size() >= agreed.size && writer.head() != agreed) {
    throw Refused(
        "{} holds {} entries that are not the {} agreed in etcd. If etcd was put back from an old copy, stop "
        "all members, delete the keys under {}, and start the member with the most entries first",
        options.data, writer.size(), agreed.size, options.etcd.prefix);
  }
  if (!signed_before.empty() && agreed.size < signed_before.front().checkpoint.size) {
    throw Refused(
        "the cluster is behind: etcd has agreed on {0} entries, but {1} shows that the log key has signed "
        "{2}, so signing now would fork the log. Stop all members, catch up from a replica or a newer export "
        "with `lifeledgerd --data {3} --restore SOURCE`, delete the keys under {4}, and start this member "
        "first. If no copy has those entries, --succeed continues the ledger without them, under a new key",
        agreed.size, signed_before.front().file.string(), signed_before.front().checkpoint.size, options.data,
        options.etcd.prefix);
  }
  require_known_newest(options, etcd, guard, writer.size());
  return signed_before;
}

}  // namespace node
