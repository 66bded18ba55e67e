#pragma once

#include "ledger/store/indexes.hpp"
#include "ledger/store/stored_log.hpp"
#include "node/core/context.hpp"

namespace node {

/// Builds the receipts for forwarded writes from this node's own log, so that the upstream need not be
/// trusted. Thread-safe.
class ReceiptLookup {
 public:
  explicit ReceiptLookup(Context& context)
      : context_(context),
        database_(context.database, context.reading),
        parameters_(ledger::StoredLog(database_).genesis().parameters) {}

  /// Waits for the entries that the upstream's `replies` name. Replaces each receipt with the one from this
  /// node's log, or with `unavailable` if there is none. An error is kept, unless it is `unavailable` and the
  /// transaction is in the log after all.
  [[nodiscard]] std::vector<ReceiptOrProblem> confirm(std::span<const contract::Verified> transactions,
                                                      std::vector<ReceiptOrProblem> replies) {
    constexpr std::chrono::seconds timeout(8);
    std::uint64_t last_index = 0;
    for (const ReceiptOrProblem& reply : replies) last_index = std::max(last_index, reply ? reply->index : 0);
    (void)context_.feed.wait_for(last_index, timeout);

    for (std::size_t i = 0; i < replies.size(); ++i) {
      ReceiptOrProblem& reply = replies[i];
      if (!reply && !reply.error().is(RequestError::unavailable)) continue;
      if (std::optional<ledger::Receipt> held = find(transactions[i])) {
        held->duplicate = !reply || reply->duplicate;
        reply = std::move(*held);
      } else if (reply) {
        reply = ask_to_resend("the transaction was acknowledged, but is not in the log that this node holds");
      }
    }
    return replies;
  }

  /// The first receipt of a transaction that is in the log.
  [[nodiscard]] std::optional<ledger::Receipt> find(const contract::Verified& transaction) {
    const std::lock_guard lock(mutex_);
    const ledger::Snapshot snapshot(database_);
    return ledger::Indexes(database_, parameters_)
        .find_repeat(transaction, ledger::StateStore(database_, parameters_));
  }

 private:
  Context& context_;
  std::mutex mutex_;
  ledger::Database database_;
  contract::Parameters parameters_;
};

}  // namespace node
