#pragma once

#include <atomic>
#include <mutex>

#include "node/cluster/election.hpp"
#include "node/guard/rollback_alarm.hpp"
#include "node/write/sequencer.hpp"

namespace node {

/// The log in the order that etcd agreed. Each batch replaces the head with a compare-and-swap.
class AgreedLog final : public ClusterAgreement {
 public:
  AgreedLog(const MemberOptions& options, const Election& election, RollbackAlarm& rollback,
            const std::stop_token& stop)
      : options_(options), election_(election), rollback_(rollback), stop_(stop), etcd_(options.etcd, stop) {}

  [[nodiscard]] bool fetch(ledger::Writer& writer) override;
  void propose(ledger::Writer& writer) override;
  void require_writable() override;

  /// Thread-safe. Hands over batches that a watch has delivered, so that `fetch` need not read them from
  /// etcd. Returns whether the caller should trigger a `fetch`.
  [[nodiscard]] bool announce(std::vector<std::string> batches);

  /// Thread-safe. Implements `Role::is_rolled_back`, and records a rollback in etcd so that every member
  /// stops. Throws `NoAgreement`.
  [[nodiscard]] bool is_rolled_back(const ledger::Checkpoint& shown, std::uint64_t held) const;

  /// Thread-safe. Whether the store has ever matched etcd's head, and whether it has kept up since.
  [[nodiscard]] bool verified() const { return verified_; }
  [[nodiscard]] bool is_caught_up() const { return caught_up_; }

 private:
  /// Returns false, and does nothing, unless the announced batches continue the writer's log.
  [[nodiscard]] bool append_announced(ledger::Writer& writer);
  /// Appends some of the agreed entries that the writer lacks. Returns the agreed head.
  layout::Head append_agreed(ledger::Writer& writer);
  /// The same, but appends at least up to the guard's checkpoint, and checks that the log contains it. This
  /// catches an etcd that was restored from an old copy.
  layout::Head append_past_guard(ledger::Writer& writer);
  void replay_batches(const std::vector<layout::Batch>& batches, ledger::Writer& writer);
  void copy_from_peer(const std::vector<layout::Peer>& peers, ledger::Writer& writer);
  /// Audits the store at most once for each size, since a member that is stuck keeps retrying.
  void check_own_store(const ledger::Writer& writer);
  [[nodiscard]] ledger::ProgressReport until_stopped() const;
  void put(const layout::Batch& batch, const std::string& term);

  const MemberOptions options_;
  const Election& election_;
  RollbackAlarm& rollback_;
  std::stop_token stop_;
  Etcd etcd_;
  bool passed_guard_ = false;
  std::uint64_t checked_size_ = 0;
  /// The head when the store and etcd last agreed.
  layout::Head head_;
  std::atomic<bool> verified_ = false;
  std::atomic<bool> caught_up_ = false;

  std::mutex mutex_;
  std::vector<std::string> announced_;
};

}  // namespace node
