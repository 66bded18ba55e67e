#pragma once

// Gets a revocation or a grant into the ledger, even while another key keeps using up the account's nonces,
// by sending it for a run of nonces at once. At most one revocation can land, because the key is gone after
// that. Grants use every second nonce, so at most one of each batch lands, and a repeat would change nothing.

#include <span>

#include "client/api/submit.hpp"

namespace client {

[[nodiscard]] inline bool is_key_change(const Call& call) {
  return std::holds_alternative<contract::Grant>(call) || std::holds_alternative<contract::Revoke>(call);
}

/// Requires `is_key_change`. `nonce` is the account's next one, as far as the caller knows.
[[nodiscard]] OrProblem<ledger::Receipt> sign_and_change_keys(Session& session, const Wallet& wallet,
                                                              const Call& call, std::uint64_t nonce);

/// Whether these are one revocation, signed for several consecutive nonces.
[[nodiscard]] bool is_revocation_run(std::span<const ledger::SignedTransaction> transactions);
/// Requires `is_revocation_run`.
[[nodiscard]] OrProblem<ledger::Receipt> submit_revocation_run(
    Session& session, std::span<const ledger::SignedTransaction> run);

}  // namespace client
