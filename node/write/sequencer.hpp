#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <thread>

#include "ledger/store/writer.hpp"
#include "node/core/damage.hpp"
#include "node/core/disk_reserve.hpp"
#include "node/core/failure_log.hpp"
#include "node/core/feed.hpp"
#include "node/core/metrics.hpp"
#include "node/policy/pace.hpp"
#include "node/write/ordering.hpp"
#include "node/write/write_queue.hpp"

namespace node {

/// The role of a single node: one thread orders whatever is waiting, commits it with one sync, and answers.
class Sequencer final : public Role {
 public:
  /// Requires the database to hold a ledger whose log key is `key`. In a cluster, `ordering` is asked before
  /// anything is signed, and for what others have sequenced.
  Sequencer(std::filesystem::path database, const ledger::SigningKey& key, std::chrono::milliseconds pace,
            Feed& feed, Metrics& metrics, DamageAlarm& damage, DiskReserve& disk,
            Ordering* ordering = nullptr);
  Sequencer(const Sequencer&) = delete;
  Sequencer& operator=(const Sequencer&) = delete;
  /// Commits and answers what is queued first.
  ~Sequencer() override;

  [[nodiscard]] std::string_view name() const override { return "sequencer"; }
  [[nodiscard]] Status status() const override;
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Caller& caller) override;

  /// Why it is no use to wait for this node's store at the moment, if so. Never waits for the disk.
  [[nodiscard]] std::optional<std::string> blocking_problem() const;
  [[nodiscard]] bool is_stalled() const;

  /// Says that the ordering may have news.
  void wake() { queue_.wake(); }

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  [[nodiscard]] bool has_work_without_writes();
  /// What to answer, whatever goes wrong.
  std::vector<std::vector<Outcome>> commit_or_refuse(const PendingWrites& writes);
  void open_writer();
  /// Sequences every transaction, and returns once the outcomes are durable.
  std::vector<std::vector<Outcome>> apply_and_commit(const PendingWrites& writes);
  void catch_up();
  void sign_and_commit(Clock::time_point started);
  Outcome apply(const ledger::Verified& transaction, const IpAddress& client, std::uint64_t time_ms);
  [[nodiscard]] bool needs_turn(const ledger::Transaction& transaction, std::uint64_t time_ms);

  std::filesystem::path database_;
  ledger::SigningKey key_;
  Pace pace_;
  Feed& feed_;
  Metrics& metrics_;
  DamageAlarm& damage_;
  DiskReserve& disk_;
  Ordering* ordering_;
  WriteQueue queue_;

  /// Empty after a failure, until the store has been read again.
  std::optional<ledger::Writer> writer_;

  std::atomic<Clock::time_point> busy_since_ = Clock::time_point::max();
  FailureLog failures_{{"cannot commit, so writes get 503 until it works again", "commits work again"}};
  std::thread thread_;
};

}  // namespace node
