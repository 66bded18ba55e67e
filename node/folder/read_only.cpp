#include "node/folder/read_only.hpp"

#include "ledger/store/data_folder.hpp"
#include "node/folder/founding.hpp"

namespace node {

ReadOnly::ReadOnly(Context& node, const ReadOnlyOptions& options, const StatusReport& report)
    : damage_(node.damage), copy_(migrated_copy(options, report)) {
  if (copy_) node.database = ledger::schema::database_in(copy_->path());
  node.reading = ledger::mode_for_reading(node.database);
  receipts_.emplace(node);
  ledger::Database stored(node.database, node.reading);
  ledger::schema::require_exact(stored);
  ledger::StoredLog log(stored);
  node.lineage = log.lineage();
  require_same_ledger(options, node.lineage);
  node.feed.publish(log.check_ends(log.checkpoint_under(node.lineage.key()), node.lineage).size());
}

std::vector<Outcome> ReadOnly::submit(std::span<const ledger::Verified> transactions,
                                      const Caller& /*caller*/) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(transactions.size());
  for (const ledger::Verified& transaction : transactions) {
    std::optional<ledger::Receipt> held = receipts_->find(transaction);
    outcomes.push_back(held ? Outcome(std::move(*held)) : decline(read_only_problem()));
  }
  return outcomes;
}

}  // namespace node
