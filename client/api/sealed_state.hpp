#pragma once

#include <memory>
#include <nlohmann/json.hpp>

#include "client/api/session.hpp"
#include "ledger/state/state_proof.hpp"

namespace client {

/// Who has cosigned a seal, besides the log key.
struct SealSupport {
  std::uint64_t size = 0;
  /// Counts only the cosigners in the player's own policy.
  ledger::CosignerSummary backing;
  /// Why it does not meet that policy, if it does not.
  std::optional<std::string> shortfall;
  /// Whether the player has no policy, and the seal meets the node's own policy, which has validators.
  bool by_chosen_validators = false;
};

/// The support for an answer that depends on both seals.
[[nodiscard]] SealSupport weaker_of(const SealSupport& one, const SealSupport& other);

struct Assurance {
  enum class Status {
    /// It is the sealed record.
    proved,
    /// An old board, from an entry that the seal covers.
    earlier,
    /// It has changed since the seal.
    newer,
    /// The node gives no proof.
    unproved,
  };

  Status status = Status::unproved;
  SealSupport support;
  /// For `unproved`.
  std::string reason;
};

/// A node's sealed state, read through proofs. A false proof, or one of another log, throws `Distrust`.
class SealedState {
 public:
  /// A given policy is saved for the ledger. Without one, the saved policy is used.
  SealedState(std::unique_ptr<Session> session, std::optional<ledger::Policy> given);

  [[nodiscard]] Session& session() { return *session_; }
  [[nodiscard]] const std::optional<ledger::Policy>& policy() const { return policy_; }

  /// The error says why the node gives no proof.
  [[nodiscard]] tl::expected<ledger::StateProof, std::string> prove(const ledger::Subject& about);
  /// Uses a few connections at once. The proofs may have different seals.
  [[nodiscard]] tl::expected<std::vector<ledger::StateProof>, std::string> prove_all(
      std::span<const ledger::Subject> subjects);

  [[nodiscard]] SealSupport support(const ledger::Seal& seal);
  /// Whether there is a policy that the operator's signature alone does not meet.
  [[nodiscard]] bool needs_cosigners() const;
  /// Throws `Refused` if the policy is not met, also when that is because there is no seal.
  void require_policy_met(const Assurance& assurance) const;
  /// The entries after a seal of that size. Empty if there are too many to read.
  [[nodiscard]] std::optional<std::vector<ledger::Entry>> entries_since(std::uint64_t size);

 private:
  [[nodiscard]] tl::expected<ledger::StateProof, std::string> check(const ledger::Subject& about,
                                                                    const Http::Reply& reply);

  std::unique_ptr<Session> session_;
  std::optional<ledger::Policy> policy_;
  std::optional<ledger::Policy> nodes_policy_;
  /// The last seal that passed the checks.
  std::optional<ledger::Seal> seal_;
};

// Reads from a node, and checks its answers against proofs of its sealed state. An answer that differs from
// the proof throws `Distrust`, unless the entries since the seal can explain the difference.

struct AssuredAccount {
  Json json;
  std::vector<TokenId> lowest_unused;
  /// The account's balances at the seal.
  contract::Holdings sealed;
  Assurance assurance;
};

struct AssuredGeneration {
  Generation generation;
  Assurance assurance;
};

struct AssuredGame {
  Json json;
  Assurance assurance;
};

struct AssuredKeys {
  contract::KeyList keys;
  Assurance assurance;
};

/// Waits a few seconds for a seal that covers all that this computer has seen of the log.
[[nodiscard]] AssuredKeys assured_keys(SealedState& state, const Account& account);
[[nodiscard]] AssuredAccount assured_account(SealedState& state, const Account& account,
                                             std::uint64_t tokens);
/// Without a number, reads the newest generation.
[[nodiscard]] AssuredGeneration assured_generation(SealedState& state, GameId game,
                                                   std::optional<std::uint64_t> number);
/// `path` is a route that returns a list of games.
[[nodiscard]] std::vector<AssuredGame> assured_games(SealedState& state, const std::string& path,
                                                     std::uint64_t count);

}  // namespace client
