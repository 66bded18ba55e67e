#pragma once

#include "node/core/damage.hpp"
#include "node/core/disk_reserve.hpp"
#include "node/core/metrics.hpp"
#include "node/core/options.hpp"
#include "node/core/shared_value.hpp"
#include "node/core/upstream.hpp"
#include "node/core/worker.hpp"
#include "node/folder/follower.hpp"
#include "node/replica/upstream_pace.hpp"
#include "node/write/receipts.hpp"

namespace node {

/// The role of a node that follows another's log, checks all of it, and signs nothing.
class Replica final : public Role {
 public:
  /// Requires the data folder to hold a ledger.
  Replica(const ReplicaOptions& options, Feed& feed, Metrics& metrics, DamageAlarm& damage, DiskReserve& disk,
          const std::stop_token& stopping);

  [[nodiscard]] std::string_view name() const override { return "replica"; }
  [[nodiscard]] Status status() const override;
  [[nodiscard]] std::shared_ptr<Upstream> upstream() const override { return upstream_; }
  [[nodiscard]] std::vector<std::string> name_sources() const override;
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Caller& caller) override;

  /// Stops following, because the sealer has found misbehaviour.
  void stop_for(const ledger::Finding& finding);

 private:
  Worker::Next follow(client::Http& http);
  Worker::Next listen(client::Http& http);
  /// Ends both workers for good. There is no reason if the damage alarm gives one.
  Worker::Next stop_following(std::optional<std::string> reason);

  fs::path folder_;
  Feed& feed_;
  Metrics& metrics_;
  DamageAlarm& damage_;
  DiskReserve& disk_;
  Follower follower_;
  std::shared_ptr<Upstream> upstream_;
  std::stop_callback<std::function<void()>> abandon_writes_;
  Receipts receipts_;
  UpstreamPace pace_;
  Wakeup log_grew_;
  std::atomic<std::uint64_t> upstream_size_ = 0;

  mutable std::mutex mutex_;
  std::optional<std::string> stopped_;
  SharedValue<std::optional<std::string>> disk_trouble_;
  Worker listening_;
  Worker following_;
};

}  // namespace node
