#pragma once

#include <list>

#include "node/core/worker.hpp"
#include "node/seal/sealer_replay.hpp"
#include "node/seal/witness_link.hpp"

namespace node {

/// Updates the node's seal from its log in the background, so that commits do not wait for it. The node that
/// orders writes proposes seals, and any other publishes its upstream's. The state is committed only when a
/// seal is published. Until then a proposal's changes stay in an open transaction, so proofs under the old
/// seal still work.
class Sealer {
 public:
  struct Dependencies {
    fs::path database;
    ledger::Database::Mode reading;
    const ledger::Lineage& lineage;
    /// A replica has none, nor has a read-only node.
    std::optional<ledger::SigningKey> key;
    SignatureCollector& collector;
    const Role& role;
    ReaderPool& store;
    Feed& feed;
    DamageAlarm& damage;
    /// Stops the node from adding to its log, because the log key signed something that it should not have.
    std::function<void(const ledger::Finding&)> report_finding;
  };

  explicit Sealer(Dependencies node);
  ~Sealer();

 private:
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
  /// An upstream's seal that this node's log has not reached yet.
  std::optional<Seal> awaited_;

  std::list<WitnessLink> witnesses_;
  Worker worker_;
};

}  // namespace node
