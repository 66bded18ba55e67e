#include "node/folder/read_only.hpp"

#include <fmt/core.h>

#include "ledger/store/data_folder.hpp"
#include "node/core/logging.hpp"
#include "node/folder/founding.hpp"

namespace node {

ReadOnly::ReadOnly(const Options& options, Feed& feed, const DamageAlarm& damage, const StatusReport& report)
    : damage_(damage),
      database_(current_store(options, report)),
      mode_(ledger::mode_for_reading(database_)),
      receipts_(database_, feed, mode_) {
  ledger::Database stored(database_, mode_);
  ledger::schema::require_exact(stored);
  ledger::StoredLog log(stored);
  lineage_ = log.lineage();
  require_same_ledger(options, lineage_);
  feed.publish(log.check_ends(log.checkpoint_under(lineage_.key()), lineage_).size());
}

std::filesystem::path ReadOnly::current_store(const Options& options, const StatusReport& report) {
  ledger::DataFolder folder(options.data);
  if (!ledger::schema::is_outdated(folder.database())) return options.database();

  const std::filesystem::path& copy = copy_.emplace(ScratchFolder::unused_path()).path();
  logging::info(
      fmt::format("{} has an older schema, so a copy is served from {}; --rebuild brings it up to date",
                  options.data, copy.string()));
  copy_log(copy, folder.log(), options, report);
  return ledger::schema::database_in(copy);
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
