#pragma once

#include "client/api/claim_memory.hpp"
#include "client/api/session.hpp"
#include "client/api/wallet.hpp"

namespace client {

/// A claim that is in the signed log, and whose proof is on the disk.
struct LoggedClaim {
  Hash hash;
  std::uint64_t entry = 0;
  std::filesystem::path file;
};

/// Claims a start, and then spawns it at most once, also if an earlier command began the work.
class Claimant {
 public:
  /// Without a salt, it takes the one that this computer has for the start, or else a new one.
  Claimant(Session& session, const Wallet& wallet, const life::Rule& rule, const life::Board& start,
           const std::optional<ledger::Salt>& salt);

  /// These show the node only the claim's hash. The first asks whether the claim is logged, the second reads
  /// the answer, and the third makes the claim, with the account's next nonce.
  [[nodiscard]] Question claim_question() const {
    return {.reads = {"/v1/claims/" + hash_.hex()}, .with_entries = true};
  }
  [[nodiscard]] const std::optional<LoggedClaim>& find_claim(Answer& answer);
  [[nodiscard]] OrProblem<LoggedClaim> make_claim(std::uint64_t nonce);

  // The rest require a logged claim.

  /// The receipt of a spawn that was signed earlier and logged without the player's knowledge, if any.
  [[nodiscard]] std::optional<ledger::Receipt> unreported_spawn();
  /// Whether a game with exactly these rows is the reason to stop, and not to try a shift.
  [[nodiscard]] bool is_too_late() { return own_spawn() || are_rows_taken(); }
  /// Tries a few random shifts if someone else has taken the rows since the claim.
  [[nodiscard]] OrProblem<ledger::Receipt> spawn();
  /// Whether `spawn` stopped because the signed log shows that no later try can succeed.
  [[nodiscard]] bool was_too_late() const { return was_too_late_; }
  /// Call this once the player has the receipt.
  void finish(const ledger::Receipt& receipt) {
    memory_.save({.entry = claim_.value().entry, .spawned = receipt.index});
  }

 private:
  [[nodiscard]] bool is_claimed_in(const ledger::Proof& proof) const;
  void keep_claim(const ledger::Proof& proof);
  /// Whether the signed log has a game with exactly these rows from before the claim, or from this account.
  [[nodiscard]] bool are_rows_taken();
  [[nodiscard]] bool is_own_spawn(const ledger::Entry& entry) const;
  /// The receipt of a spawn under this claim, if the signed log has one.
  [[nodiscard]] std::optional<ledger::Receipt> own_spawn();
  [[nodiscard]] std::uint64_t first_nonce();
  void keep_nonce(std::uint64_t nonce);

  Session& session_;
  const Wallet& wallet_;
  life::Rule rule_;
  life::Board start_;
  ClaimMemory memory_;
  Hash hash_;
  std::optional<LoggedClaim> claim_;
  /// The nonce after that of the claim, if this command made it.
  std::optional<std::uint64_t> nonce_after_claim_;
  bool was_too_late_ = false;
};

}  // namespace client
