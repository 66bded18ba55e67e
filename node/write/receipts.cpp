#include "node/write/receipts.hpp"

#include "ledger/store/stored_log.hpp"

namespace node {

Receipts::Receipts(const std::filesystem::path& database, Feed& feed, ledger::Database::Mode mode)
    : feed_(feed),
      database_(database, mode),
      parameters_(ledger::StoredLog(database_).genesis().parameters) {}

std::vector<Outcome> Receipts::confirm(std::span<const ledger::Verified> transactions,
                                       std::vector<Outcome> claims) {
  constexpr std::chrono::seconds patience(8);
  std::uint64_t last_index = 0;
  for (const Outcome& claim : claims) last_index = std::max(last_index, claim ? claim->index : 0);
  (void)feed_.wait_for(last_index, patience);

  for (std::size_t i = 0; i < claims.size(); ++i) {
    Outcome& claim = claims[i];
    if (!claim && !claim.error().is(RequestError::unavailable)) continue;
    if (std::optional<ledger::Receipt> held = find(transactions[i])) {
      held->duplicate = !claim || claim->duplicate;
      claim = std::move(*held);
    } else if (claim) {
      claim = ask_to_resend("the transaction was acknowledged, but is not in the log as this node has it");
    }
  }
  return claims;
}

std::optional<ledger::Receipt> Receipts::find(const ledger::Verified& transaction) {
  const std::lock_guard lock(mutex_);
  const ledger::Snapshot snapshot(database_);
  return ledger::Indexes(database_, parameters_)
      .find_repeat(transaction, ledger::StateStore(database_, parameters_));
}

}  // namespace node
