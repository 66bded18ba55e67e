#pragma once

// Checks a proof with only a key and a policy, and describes the result. `proof` and `verify` both use this.

#include "client/cli/commands.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/claim_proof.hpp"
#include "ledger/log/proof.hpp"
#include "ledger/state/state_proof.hpp"

namespace client::cli {

struct Proved {
  bool ok = false;
  /// What the proof shows, or why it is invalid.
  std::string detail;
  Json json;

  [[nodiscard]] std::string words() const { return (ok ? "OK: " : "FAILED: ") + detail; }
};

/// Also reads one that was pasted with indentation.
[[nodiscard]] ledger::OrError<ledger::ClaimProof> parse_claim_file(const std::string& text);

[[nodiscard]] Proved check_proof(const ledger::Proof& proof, const ledger::VerifierKey& key,
                                 const ledger::Policy& policy);
[[nodiscard]] Proved check_proof(const ledger::StateProof& proof, const ledger::VerifierKey& key,
                                 const ledger::Policy& policy);

}  // namespace client::cli
