#pragma once

#include "node/core/waiting.hpp"
#include "node/seal/cosigner_health.hpp"
#include "node/seal/published_seal.hpp"

namespace node {

/// Where a proposal waits for its signatures, and where the published seal takes late ones. Every change to
/// what is published goes through here. Thread-safe.
class SignatureCollector {
 public:
  struct Taken {
    std::uint64_t size = 0;
    bool published = false;
  };

  /// Throws `BadInput` if the policy is for another log.
  SignatureCollector(const std::filesystem::path& data_folder, const ledger::Lineage& lineage,
                     ledger::Policy policy);

  [[nodiscard]] const ledger::Policy& policy() const { return policy_; }
  [[nodiscard]] bool has_policy() const { return !policy_.text().empty(); }
  [[nodiscard]] PublishedSeal& published() { return published_; }
  [[nodiscard]] CosignerHealth& cosigner_health() { return cosigner_health_; }
  /// The proposal, or else the published seal, or else null.
  [[nodiscard]] std::shared_ptr<const Seal> next() const;

  /// `POST /v1/seals`. If the signatures complete the proposal, it waits a moment for that to be published.
  [[nodiscard]] Answer<Taken> take(const Seal& signed_copy);
  /// A witness's line, if its checkpoint is still on offer. Requires the line to verify.
  void take(std::size_t cosigner, const ledger::Note& checkpoint);

  // For the sealer.

  void propose(const Seal& seal);
  void withdraw();
  [[nodiscard]] bool has_proposal() const { return proposal() != nullptr; }
  /// Publishes the proposal if it meets the policy. Requires `state` to be at it.
  bool publish_proposal(ledger::KeptState& state);
  void publish(const Seal& seal, ledger::KeptState& state);
  /// Gives the published seal its state back. Requires `state` to be at it.
  void restore(ledger::KeptState& state);
  /// Why the seal does not meet the policy, if it does not.
  [[nodiscard]] std::optional<std::string> shortfall(const Seal& seal) const;
  /// Rings when the proposal is complete.
  [[nodiscard]] Wakeup& wakeup() { return wakeup_; }

 private:
  [[nodiscard]] std::shared_ptr<const Seal> proposal() const;
  void set_proposal(std::shared_ptr<const Seal> seal);
  /// The proposal or the published seal, whichever has this checkpoint.
  [[nodiscard]] std::shared_ptr<const Seal> find_seal(const ledger::Note& checkpoint) const;
  /// Takes the later of each cosigner's lines. Requires `change_mutex_`, and the lines to verify.
  void merge(const std::shared_ptr<const Seal>& target, const Seal& signed_copy);

  ledger::VerifierKey key_;
  ledger::Policy policy_;
  PublishedSeal published_;
  CosignerHealth cosigner_health_;
  Wakeup wakeup_;

  /// Held from reading a seal to storing its change, so that no signature is lost in between.
  std::mutex change_mutex_;
  std::condition_variable proposal_ended_;
  bool complete_ = false;

  mutable std::mutex proposal_mutex_;
  std::shared_ptr<const Seal> proposal_;
};

}  // namespace node
