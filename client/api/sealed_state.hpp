#pragma once

#include "client/api/session.hpp"
#include "ledger/state/state_proof.hpp"

namespace client {

/// Who stands behind a seal that the log key signed.
struct SealSupport {
  std::uint64_t size = 0;
  /// Under the player's own policy. Nobody else's counts.
  ledger::Backing backing;
  /// Why it does not meet that policy, if it does not.
  std::optional<std::string> shortfall;
  /// Whether, for want of such a policy, it meets one of the node's that has validators.
  bool by_chosen_validators = false;
};

/// What can be said of an answer that rests on both.
[[nodiscard]] SealSupport weaker_of(const SealSupport& one, const SealSupport& other);

struct Assurance {
  enum class Status {
    /// It is the sealed record.
    proved,
    /// An old board, from an entry that the seal covers.
    earlier,
    /// It has changed since the seal.
    newer,
    /// There is no proof to be had.
    unproved,
  };

  Status status = Status::unproved;
  SealSupport support;
  /// For `unproved`.
  std::string reason;
};

/// A node's sealed state, read through proofs. One that fails, or is not of the pinned log, is `Distrust`.
class SealedState {
 public:
  /// A policy that is given is remembered for the ledger. Without one, the remembered one is used.
  SealedState(Session& session, std::optional<ledger::Policy> given);

  [[nodiscard]] Session& session() { return session_; }
  [[nodiscard]] const std::optional<ledger::Policy>& policy() const { return policy_; }

  /// The error says why the node gives none.
  [[nodiscard]] tl::expected<ledger::StateProof, std::string> prove(const ledger::Subject& about);
  /// Over a few connections at once. They may be under different seals.
  [[nodiscard]] tl::expected<std::vector<ledger::StateProof>, std::string> prove_all(
      std::span<const ledger::Subject> subjects);

  [[nodiscard]] SealSupport support(const ledger::Seal& seal);
  /// Whether there is a policy that the operator's signature alone does not meet.
  [[nodiscard]] bool needs_cosigners() const;
  /// Throws `Refused` if the seal behind an answer falls short of the policy, or there is none.
  void require_policy_met(const Assurance& assurance) const;
  /// What has been logged since a seal of that size, unless that is too much to read.
  [[nodiscard]] std::optional<std::vector<ledger::Entry>> entries_since(std::uint64_t size);

 private:
  [[nodiscard]] tl::expected<ledger::StateProof, std::string> check(const ledger::Subject& about,
                                                                    const Http::Reply& reply);

  Session& session_;
  std::optional<ledger::Policy> policy_;
  std::optional<ledger::Policy> nodes_policy_;
  /// The last that passed.
  std::optional<ledger::Seal> seal_;
};

}  // namespace client
