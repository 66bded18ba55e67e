#include "node/cluster/agreed_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "client/api/remote_log.hpp"
#include "node/cluster/member.hpp"
#include "node/core/logging.hpp"
#include "node/folder/follower.hpp"

namespace node {
namespace {

using layout::Batch;

[[noreturn]] void diverged(const std::string& how) {
  throw NoAgreement("this member's log is not the cluster's: {}; join with an empty data folder", how);
}

}  // namespace

bool AgreedLog::announce(std::vector<std::string> batches) {
  const std::lock_guard lock(mutex_);
  const bool were_none = announced_.empty();
  // A member that is far behind reads from etcd instead, as fast as it can apply them.
  if (batches.empty() || announced_.size() + batches.size() > limits::etcd_batches_per_read) {
    announced_.clear();
    return true;
  }
  std::ranges::move(batches, std::back_inserter(announced_));
  return were_none;
}

bool AgreedLog::append_announced(ledger::Writer& writer) {
  std::vector<std::string> texts;
  {
    const std::lock_guard lock(mutex_);
    texts.swap(announced_);
  }
  std::vector<Batch> batches;
  for (const std::string& text : texts) {
    Batch batch = Batch::parse(text);
    if (batch.first == (batches.empty() ? writer.size() : batches.back().after.tree.size))
      batches.push_back(std::move(batch));
  }
  if (batches.empty() || batches.size() < texts.size() || !caught_up_) return false;
  replay_batches(batches, writer);
  head_ = batches.back().after;
  return true;
}

bool AgreedLog::fetch(ledger::Writer& writer) {
  if (append_announced(writer)) return false;
  const layout::Head head = passed_guard_ ? append_agreed(writer) : append_past_guard(writer);
  passed_guard_ = true;
  if (writer.head() != head.tree) return true;
  head_ = head;
  verified_ = caught_up_ = true;
  return false;
}

layout::Head AgreedLog::append_past_guard(ledger::Writer& writer) {
  try {
    const std::vector<Guard::Signed> signed_before = check_against_etcd(options_, etcd_, writer);
    const std::uint64_t guarded = signed_before.empty() ? 0 : signed_before.front().checkpoint.size;
    layout::Head head = append_agreed(writer);
    while (writer.size() < std::min(guarded, head.tree.size)) head = append_agreed(writer);
    rollback_.guard().require_caught_up(writer, signed_before);
    rollback_.guard().begin(writer.checkpoint().note);
    return head;
  } catch (const Refused& refusal) {
    throw NoAgreement(refusal.what());
  }
}

layout::Head AgreedLog::append_agreed(ledger::Writer& writer) {
  if (stop_.stop_requested()) throw NoAgreement("the node is stopping");
  const Etcd::Reply answer =
      etcd_.run({.reads = {{layout::head_key},
                           layout::batches_after(writer.size(), limits::etcd_batches_per_read),
                           layout::all_members(),
                           {layout::lost_key}}});
  if (const std::optional<std::string> note = answer.value(3)) {
    const auto lost = ledger::open_checkpoint(*note, writer.lineage().key());
    throw NoAgreement(lost ? rollback_.raise(*lost) : "this ledger's data in etcd is damaged");
  }
  const layout::Head head = layout::Head::parse(answer.value(0));
  const std::vector<layout::Peer> peers = layout::peers_in(answer.found[2]);
  if (writer.size() > head.tree.size || (!peers.empty() && peers.front().size > head.tree.size))
    throw NoAgreement(
        "etcd has lost entries that a member holds; it may have been put back from an old copy");

  if (writer.size() == head.tree.size) {
    if (writer.head() != head.tree) diverged(fmt::format("its root differs at {} entries", head.tree.size));
  } else if (answer.value(1) && Batch::parse(*answer.value(1)).first <= writer.size()) {
    std::vector<Batch> batches;
    for (const Etcd::Pair& pair : answer.found[1]) batches.push_back(Batch::parse(pair.value));
    replay_batches(batches, writer);
  } else {
    caught_up_ = false;
    copy_from_peer(peers, writer);
  }
  return head;
}

// Requires the first batch to start at or before the writer's end.
void AgreedLog::replay_batches(const std::vector<Batch>& batches, ledger::Writer& writer) {
  std::vector<std::string> texts;
  ledger::TreeHead agreed;
  for (const Batch& batch : batches) {
    for (std::uint64_t index = batch.first; std::string & text : batch.entries()) {
      if (index++ >= writer.size()) texts.push_back(std::move(text));
    }
    agreed = batch.after.tree;
  }
  const ledger::Replayed replayed = ledger::replay(std::move(texts), writer.size(), writer);
  if (!replayed) {
    check_own_store(writer);
    diverged(replayed.error().fault());
  }
  if (writer.head() != agreed) diverged(fmt::format("its root differs at {} entries", agreed.size));
}

// A peer signs only what etcd has agreed, so its checkpoint can be trusted as much as etcd.
void AgreedLog::copy_from_peer(const std::vector<layout::Peer>& peers, ledger::Writer& writer) {
  std::string failure = "no member that is up has them";
  for (const layout::Peer& peer : peers) {
    const std::uint64_t held = writer.size();
    if (peer.size <= held || peer.url == options_.advertise) continue;
    try {
      client::Http http(peer.url, {.timeout = 5s, .stop = stop_, .proxy_use = client::ProxyUse::none});
      client::RemoteLog source(http);
      // A copy, since the replay may add to the lineage.
      const ledger::VerifierKey key = writer.lineage().key();
      const auto offered = ledger::open_checkpoint(source.checkpoint(), key);
      if (!offered) throw IoError("its checkpoint cannot be trusted: " + offered.error());
      const Followed followed = replay_up_to(*offered, key, source, writer, until_stopped());
      if (!followed) {
        if (followed.error().verdict == ledger::Verdict::bad_entry) check_own_store(writer);
        throw IoError(followed.error().text());
      }
      if (writer.size() == held) continue;
      logging::info("caught up from {} to {} entries, from {}", held, writer.size(), peer.url);
      return;
    } catch (const ledger::DamagedStore&) {
      throw;
    } catch (const DiskError&) {
      throw;
    } catch (const std::runtime_error& error) {
      writer.roll_back();
      failure = fmt::format("{}: {}", peer.url, error.what());
    }
  }
  throw NoAgreement("this member needs the entries from {} on, which etcd no longer has; {}", writer.size(),
                    failure);
}

void AgreedLog::check_own_store(const ledger::Writer& writer) {
  if (checked_size_ != writer.checkpoint().size) audit_own_store(options_.data, until_stopped());
  checked_size_ = writer.checkpoint().size;
}

ledger::ProgressReport AgreedLog::until_stopped() const {
  return [this](std::uint64_t /*done*/, std::uint64_t /*total*/) {
    if (stop_.stop_requested()) throw NoAgreement("the node is stopping");
  };
}

void AgreedLog::propose(ledger::Writer& writer) {
  const Election::View view = election_.view();
  if (!view.term) throw NoAgreement("this member is no longer the sequencer");
  if (head_.tree != writer.checkpoint()) throw NoAgreement("this member has not caught up yet");

  // A refusal or a duplicate adds no entry, but it is correct only if no other member has extended the log.
  if (writer.size() == head_.tree.size) {
    if (etcd_.run({.reads = {{layout::head_key}}}).value(0) == head_.text()) return;
    throw NoAgreement("another member has become the sequencer");
  }
  // Split the entries to fit etcd's request size. Any prefix is a valid log, so it is safe if only the first
  // batches are stored.
  while (head_.tree.size < writer.size()) {
    Batch batch{.first = head_.tree.size};
    std::uint64_t end = batch.first;
    while (end < writer.size() && batch.bundle.size() < limits::etcd_batch_bytes)
      ledger::append_to_bundle(batch.bundle, writer.log().entry_text(end++).value());
    batch.after = {{end, writer.root_at(end)}, head_.bytes + batch.bundle.size()};
    put(batch, *view.term);
  }
}

// No member signs what etcd has not agreed. So a checkpoint between this store's size and etcd's head may
// only mean that this member is behind.
bool AgreedLog::is_rolled_back(const ledger::Checkpoint& shown, std::uint64_t held) const {
  if (!verified_) throw NoAgreement("this member has not caught up yet");
  Etcd etcd(options_.etcd, stop_);
  const layout::Head agreed = layout::Head::parse(etcd.run({.reads = {{layout::head_key}}}).value(0));
  if (shown.size > held && shown.size <= agreed.tree.size) return false;
  (void)etcd.run({.conditions = {{layout::lost_key}}, .puts = {{layout::lost_key, shown.note}}});
  return true;
}

void AgreedLog::require_writable() { (void)etcd_.run({.puts = {{layout::probe_key, "1"}}}); }

void AgreedLog::put(const Batch& batch, const std::string& term) {
  const Etcd::Reply answer = etcd_.run(
      {.conditions = {{layout::head_key, head_.text()}, {layout::sequencer_key, term}, {layout::lost_key}},
       .puts = {{layout::head_key, batch.after.text()},
                {layout::batch_key(batch.after.tree.size), batch.text()}},
       .reads = {{layout::head_key}}});
  // Check the head rather than `succeeded`: an earlier attempt that timed out may have been applied.
  if (answer.value(0) != batch.after.text()) throw NoAgreement("another member has become the sequencer");
  head_ = batch.after;
}

}  // namespace node
