#pragma once

#include <atomic>
#include <mutex>

#include "node/cluster/election.hpp"
#include "node/guard/rollback_alarm.hpp"

namespace node {

/// The log as etcd orders it: batches that each swap the head for the next.
class AgreedLog final : public Ordering {
 public:
  AgreedLog(const MemberOptions& options, const Election& election, RollbackAlarm& rollback,
            const std::stop_token& stop)
      : options_(options), election_(election), rollback_(rollback), stop_(stop), etcd_(options.etcd, stop) {}

  [[nodiscard]] bool fetch(ledger::Writer& writer) override;
  void propose(ledger::Writer& writer) override;
  void require_writable() override;

  /// Thread-safe: batches that etcd has just agreed, which spare `fetch` a read. Returns whether to call
  /// that, since no earlier ones wait for it.
  [[nodiscard]] bool announce(std::vector<std::string> batches);

  /// Thread-safe: `Role::confirm_lost`. If it is lost, etcd tells every member to stop. Throws `NoAgreement`.
  [[nodiscard]] bool is_rolled_back(const ledger::Checkpoint& shown, std::uint64_t held) const;

  /// Thread-safe: whether the store has matched etcd's head at some time, and did at the last look.
  [[nodiscard]] bool verified() const { return verified_; }
  [[nodiscard]] bool is_caught_up() const { return caught_up_; }

 private:
  /// False, with nothing done, unless there are some and they go on from the writer's end.
  [[nodiscard]] bool append_announced(ledger::Writer& writer);
  /// Appends some of the agreed entries that the writer lacks. Returns the agreed head.
  layout::Head append_agreed(ledger::Writer& writer);
  /// The same, but at least up to the guard, which they must extend. Etcd may be an old copy, or a fork of
  /// one.
  layout::Head append_past_guard(ledger::Writer& writer);
  void replay_batches(const std::vector<layout::Batch>& batches, ledger::Writer& writer);
  void copy_from_peer(const std::vector<layout::Peer>& peers, ledger::Writer& writer);
  /// Once for each size of the store, since a member that is stuck keeps trying.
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
  /// As of the last time that the store and etcd were seen to agree.
  layout::Head head_;
  std::atomic<bool> verified_ = false;
  std::atomic<bool> caught_up_ = false;

  std::mutex mutex_;
  std::vector<std::string> announced_;
};

}  // namespace node
