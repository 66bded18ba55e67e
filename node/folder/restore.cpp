#include "node/folder/restore.hpp"

#include "client/api/source.hpp"
#include "ledger/store/data_folder.hpp"
#include "node/core/logging.hpp"
#include "node/folder/data_folder.hpp"
#include "node/folder/imports.hpp"
#include "node/folder/migration.hpp"
#include "node/guard/guard.hpp"

namespace node {

ledger::Checkpoint restore_log(const RestoreOptions& options, ledger::LogSource& source) {
  const bool is_new = !ledger::Writer::exists(options.database());
  ledger::Checkpoint held;
  const auto fill = [&](const fs::path& folder) { held = copy_log(folder, source, options); };
  if (!migrate_for_copying(options, {}, fill)) fill(options.data);
  if (is_new) {
    set_guard_need(options.data, GuardNeed::current);
    import_policy(source, options.data);
  }
  return held;
}

ledger::Checkpoint restore(const RestoreOptions& options) {
  if (std::error_code absent;
      ledger::DataFolder::exists(options.source) && fs::equivalent(options.source, options.data, absent))
    throw BadInput("to rebuild a data folder from its own entries, use --rebuild");
  client::Source source(options.source);
  const ledger::Descriptor lock = lock_data_folder(options);
  ledger::Checkpoint held = restore_log(options, source.log());
  try {
    import_names(source.names(logging::warn), options.data, ledger::DataFolder(options.data));
  } catch (const std::runtime_error& error) {
    throw IoError(
        "the ledger is restored, but its names are not: {}. Restore again, from this source or another",
        error.what());
  }
  return held;
}

}  // namespace node
