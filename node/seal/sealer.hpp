#pragma once

#include <list>

#include "node/core/worker.hpp"
#include "node/seal/sealer_replay.hpp"
#include "node/seal/witness_link.hpp"

namespace node {

/// The thread that keeps a node's seal up with its log, off the commit's path. While the node leads it
/// proposes seals, and otherwise it publishes its upstream's. The state is committed only at a published
/// seal: what lies between that and a proposal is an open transaction, so proofs go on under the old seal
/// meanwhile.
class Sealer {
 public:
  struct Dependencies {
    std::filesystem::path database;
    ledger::Database::Mode reading;
    const ledger::Lineage& lineage;
    /// A replica has none, nor has a read-only node.
    std::optional<ledger::SigningKey> key;
    SignatureCollector& collector;
    const Role& role;
    ReaderPool& store;
    Feed& feed;
    DamageAlarm& damage;
    /// Stops the node from adding to its log, over something that the log key should not have signed.
    std::function<void(const ledger::Finding&)> report_finding;
  };

  explicit Sealer(Dependencies node);
  ~Sealer();

 private:
  using Clock = std::chrono::steady_clock;
  /// The error is proof that the log key signed something invalid.
  using Checked = tl::expected<void, ledger::Finding>;

  Worker::Next step();
  Checked advance();
  [[nodiscard]] Checked check_seal_within_log() const;
  Checked restore_state();
  Checked lead();
  Checked propose();
  Checked follow(const std::string& upstream);
  void fetch_seal(const std::string& upstream);
  void fetch_policy(ledger::LogSource& upstream);
  void warn_with_lag(const std::string& message) const;

  Dependencies node_;
  SignatureCollector& collector_;
  PublishedSeal& published_;
  SealerReplay replay_;
  bool state_is_damaged_ = false;

  // While it leads
  Clock::time_point proposed_at_;
  std::chrono::seconds proposal_timeout_;
  /// Whether the published seal is known to meet the policy.
  bool satisfied_ = false;

  // While it follows
  std::optional<client::Http> http_;
  std::string followed_;
  Clock::time_point fetched_at_;
  Clock::time_point policy_fetched_at_;
  std::string last_fetched_;
  /// Waits here for the log to reach it.
  std::optional<Seal> awaited_;

  std::list<WitnessLink> witnesses_;
  Worker worker_;
};

}  // namespace node
