#include "node/folder/migration.hpp"

#include <fmt/core.h>

#include "ledger/store/data_folder.hpp"
#include "node/core/logging.hpp"
#include "node/folder/rebuild.hpp"
#include "node/guard/guard.hpp"
#include "node/score/scores.hpp"

namespace node {
namespace {

bool needs_migration(const LedgerOptions& options) {
  if (!ledger::DataFolder::exists(options.data)) return false;
  ledger::Database database(options.database(), ledger::Database::Mode::read_write);
  return ledger::schema::is_outdated(database);
}

bool migrate(const LedgerOptions& options, const StatusReport& report,
             const std::function<void(const StoreRebuilder&)>& before_replacing) {
  if (!needs_migration(options)) return false;
  const std::string job = fmt::format("migrating {} to schema {}", options.data, ledger::schema::version);
  logging::info(job + ", by replaying its log; it is unchanged until that is done");
  StoreRebuilder rebuilder(options);
  const ledger::Checkpoint checkpoint = rebuilder.replay_own_entries([&](const std::string& status) {
    if (report) report(job + ": " + status);
  });
  rebuilder.require_closed();
  before_replacing(rebuilder);
  rebuilder.replace_old();
  logging::info(fmt::format("migrated {0} of {0} entries", checkpoint.size));
  return true;
}

}  // namespace

void migrate_for_signing(const LedgerOptions& options, const StatusReport& report) {
  const auto allow_no_guard = [&] { set_guard_need(options.data, GuardNeed::none); };
  // Release 1 is known by its schema, so record this before the schema changes.
  migrate(options, report, [&](const StoreRebuilder& /*rebuilder*/) { allow_no_guard(); });
  // Release 2 is known by having served the folder, which makes scores.db, without leaving this record.
  if (!recorded_guard_need(options.data) && fs::exists(scores_in(options.data))) allow_no_guard();
}

bool migrate_for_copying(LedgerOptions options, const StatusReport& report,
                         const std::function<void(const fs::path&)>& finish) {
  // The key and the origin may be those of a successor that the folder's own log has not reached yet.
  if (options.key) {
    options.key.reset();
    options.origin.reset();
  }
  return migrate(options, report, [&](const StoreRebuilder& rebuilder) {
    if (!finish) return;
    finish(rebuilder.folder());
    rebuilder.require_closed();
  });
}

std::unique_ptr<ScratchFolder> migrated_copy(const LedgerOptions& options, const StatusReport& report) {
  ledger::DataFolder folder(options.data);
  if (!ledger::schema::is_outdated(folder.database())) return nullptr;

  auto copy = std::make_unique<ScratchFolder>(ScratchFolder::unused_path());
  logging::info(
      fmt::format("{} has an older schema, so a copy is served from {}; --rebuild brings it up to date",
                  options.data, copy->path().string()));
  copy_log(copy->path(), folder.log(), options, report);
  return copy;
}

}  // namespace node
