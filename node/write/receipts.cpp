#include "node/write/receipts.hpp"

#include "ledger/store/stored_log.hpp"

namespace node {

Receipts::Receipts(Context& node)
    : node_(node),
      database_(node.database, node.reading),
      parameters_(ledger::StoredLog(database_).genesis().parameters) {}

std::vector<Outcome> Receipts::confirm(std::span<const ledger::Verified> transactions,
                                       std::vector<Outcome> replies) {
  constexpr std::chrono::seconds timeout(8);
  std::uint64_t last_index = 0;
  for (const Outcome& reply : replies) last_index = std::max(last_index, reply ? reply->index : 0);
  (void)node_.feed.wait_for(last_index, timeout);

  for (std::size_t i = 0; i < replies.size(); ++i) {
    Outcome& reply = replies[i];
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

std::optional<ledger::Receipt> Receipts::find(const ledger::Verified& transaction) {
  const std::lock_guard lock(mutex_);
  const ledger::Snapshot snapshot(database_);
  return ledger::Indexes(database_, parameters_)
      .find_repeat(transaction, ledger::StateStore(database_, parameters_));
}

}  // namespace node
