#include "node/folder/read_only.hpp"

#include "ledger/store/data_folder.hpp"
#include "node/folder/founding.hpp"

namespace node {

ReadOnly::ReadOnly(const ReadOnlyOptions& options, Feed& feed, const DamageAlarm& damage,
                   const StatusReport& report)
    : damage_(damage),
      copy_(migrated_copy(options, report)),
      database_(copy_ ? ledger::schema::database_in(copy_->path()) : options.database()),
      mode_(ledger::mode_for_reading(database_)),
      receipts_(database_, feed, mode_) {
  ledger::Database stored(database_, mode_);
  ledger::schema::require_exact(stored);
  ledger::StoredLog log(stored);
  lineage_ = log.lineage();
  require_same_ledger(options, lineage_);
  feed.publish(log.check_ends(log.checkpoint_under(lineage_.key()), lineage_).size());
}

std::vector<Outcome> ReadOnly::submit(std::span<const ledger::Verified> transactions,
                                      const Caller& /*caller*/) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(transactions.size());
  for (const ledger::Verified& transaction : transactions) {
    std::optional<ledger::Receipt> held = receipts_.find(transaction);
    outcomes.push_back(held ? Outcome(std::move(*held)) : decline(read_only_problem()));
  }
  return outcomes;
}

}  // namespace node
