#pragma once

// Gets a revocation into the ledger, even while the key that it revokes keeps using up the account's nonces.
// The same revocation is sent for a run of nonces. At most one can land, because the key is gone after that.

#include <span>

#include "client/api/submit.hpp"

namespace client {

[[nodiscard]] OrProblem<ledger::Receipt> sign_and_revoke(Session& session, const Wallet& wallet,
                                                         const PublicKey& key);

/// Whether these are one revocation, signed for several consecutive nonces.
[[nodiscard]] bool is_revocation_run(std::span<const ledger::SignedTransaction> transactions);
/// Requires `is_revocation_run`.
[[nodiscard]] OrProblem<ledger::Receipt> submit_revocation_run(
    Session& session, std::span<const ledger::SignedTransaction> run);

}  // namespace client
