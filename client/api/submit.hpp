#pragma once

// Gets a move into the ledger exactly once.

#include "client/api/session.hpp"

namespace client {

/// If a transaction was signed just now, a duplicate in the log can only come from our own retry.
enum class Signed { just_now, earlier };

/// Sends the same bytes until the node decides, then checks that its signed log includes them. If no
/// decision comes, the `IoError` says how to look the transaction up.
[[nodiscard]] OrProblem<ledger::Receipt> submit(Session& session,
                                                const ledger::SignedTransaction& transaction, Signed when);

/// Signs the calls with the next nonce and a near expiry, and submits them.
[[nodiscard]] OrProblem<ledger::Receipt> sign_and_submit(Session& session, const ledger::SigningKey& key,
                                                         const std::vector<Call>& calls);

[[nodiscard]] std::uint64_t next_nonce(Session& session, const Account& sender);

/// A few minutes past the node's clock, and random, so that two equal moves have different bytes.
[[nodiscard]] std::uint64_t near_expiry_ms(Session& session);

}  // namespace client
