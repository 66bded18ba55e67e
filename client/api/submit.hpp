#pragma once

// Gets a move into the ledger exactly once.

#include "client/api/session.hpp"
#include "client/api/wallet.hpp"

namespace client {

/// A move is sent again for this many time-outs before the client gives up.
inline constexpr int retry_timeouts = 6;
/// The least time for which `near_expiry_ms` keeps a transaction valid.
inline constexpr std::chrono::minutes min_lifetime(4);

/// If a transaction was signed just now, a duplicate in the log can only come from our own retry.
enum class Signed { just_now, earlier };

/// Sends the same bytes until the node decides, then checks that its signed log includes them. If no
/// decision comes, the `IoError` says how to look the transaction up.
[[nodiscard]] OrProblem<ledger::Receipt> submit(Session& session,
                                                const ledger::SignedTransaction& transaction, Signed when);

struct SigningOptions {
  /// How often another key may use the nonce first, before the answer is `bad_nonce`.
  int max_races = 100;
  /// Reads the next nonce, in place of `next_nonce`. It may also change the calls to suit what it reads.
  std::function<std::uint64_t(std::vector<Call>&)> read_nonce;
  /// The nonce to try first, in place of the next one. With an earlier try's, at most one of them is logged.
  std::optional<std::uint64_t> nonce;
  /// Gets each nonce before anything is signed with it.
  std::function<void(std::uint64_t)> on_nonce;
  /// Whether the entry that used the nonce first is an earlier try at this move. Its receipt is then the
  /// result.
  std::function<bool(const ledger::Entry&)> is_earlier_try;
};

/// Signs the calls with the next nonce and a near expiry, and submits them.
[[nodiscard]] OrProblem<ledger::Receipt> sign_and_submit(Session& session, const Wallet& wallet,
                                                         std::vector<Call>& calls,
                                                         const SigningOptions& options);

/// Reads the node's receipt, and requires its signed log to include the transaction. `proofs` came with it.
[[nodiscard]] ledger::Receipt confirmed_receipt(Session& session, const ledger::Verified& transaction,
                                                const Json& reply, const Json& proofs, Signed when);

/// The entry that used a nonce of the account, checked against the signed log. Empty if the node shows none.
[[nodiscard]] std::optional<ledger::Entry> entry_with_nonce(Session& session, const Account& sender,
                                                            std::uint64_t nonce);

[[nodiscard]] std::chrono::milliseconds wait_asked_by(const Problem& refusal);

[[nodiscard]] std::uint64_t next_nonce(Session& session, const Account& sender);

/// A few minutes past the node's clock, and random, so that two equal moves have different bytes.
[[nodiscard]] std::uint64_t near_expiry_ms(Session& session);

}  // namespace client
