#pragma once

#include <filesystem>
#include <optional>
#include <thread>

#include "ledger/store/writer.hpp"
#include "node/core/damage.hpp"
#include "node/core/feed.hpp"
#include "node/core/metrics.hpp"
#include "node/policy/pace.hpp"
#include "node/write/job_queue.hpp"
#include "node/write/ordering.hpp"

namespace node {

/// The role of a single node: one thread orders whatever is waiting, commits it with one sync, and answers.
class Sequencer final : public Role {
 public:
  /// Requires the database to hold a ledger whose log key is `key`. In a cluster, `ordering` is asked before
  /// anything is signed, and for what others have sequenced.
  Sequencer(std::filesystem::path database, const ledger::SigningKey& key, std::chrono::milliseconds pace,
            Feed& feed, Metrics& metrics, DamageAlarm& damage, Ordering* ordering = nullptr);
  Sequencer(const Sequencer&) = delete;
  Sequencer& operator=(const Sequencer&) = delete;
  /// Commits and answers what is queued first.
  ~Sequencer() override;

  [[nodiscard]] std::string_view name() const override { return "sequencer"; }
  [[nodiscard]] Status status() const override;
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Caller& caller) override {
    return queue_.submit(transactions, caller.address);
  }

  /// Says that the ordering may have news.
  void wake() { queue_.wake(); }

 private:
  void run();
  void open_writer();
  /// Sequences every transaction, and returns once the outcomes are durable.
  std::vector<std::vector<Outcome>> settle(const std::vector<Job>& jobs);
  void catch_up();
  void sign_and_commit(std::chrono::steady_clock::time_point started);
  Outcome sequence(const ledger::Verified& transaction, const Address& client, std::uint64_t time_ms);
  [[nodiscard]] bool needs_turn(const ledger::Transaction& transaction, std::uint64_t time_ms);
  void set_trouble(std::optional<std::string> trouble);

  std::filesystem::path database_;
  ledger::SigningKey key_;
  Pace pace_;
  Feed& feed_;
  Metrics& metrics_;
  DamageAlarm& damage_;
  Ordering* ordering_;
  JobQueue queue_;

  /// Empty after a failure, until the store has been read again.
  std::optional<ledger::Writer> writer_;

  mutable std::mutex mutex_;
  std::optional<std::string> trouble_;
  std::thread thread_;
};

}  // namespace node
