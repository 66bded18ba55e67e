#pragma once

// What a proof shows to someone who has only a key and perhaps a policy. `proof` and `verify` say the same.

#include "client/cli/commands.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/log/proof.hpp"
#include "ledger/state/state_proof.hpp"

namespace client::cli {

struct Proved {
  bool ok = false;
  /// What it shows, or else why it shows nothing.
  std::string detail;
  Json json;

  [[nodiscard]] std::string words() const { return (ok ? "OK: " : "FAILED: ") + detail; }
};

[[nodiscard]] Proved check_proof(const ledger::Proof& proof, const ledger::VerifierKey& key,
                                 const ledger::Policy& policy);
[[nodiscard]] Proved check_proof(const ledger::StateProof& proof, const ledger::VerifierKey& key,
                                 const ledger::Policy& policy);

}  // namespace client::cli
