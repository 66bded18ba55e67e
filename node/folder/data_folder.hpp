#pragma once

// What every role and job does with a data folder as a whole.

#include <fmt/core.h>

#include "ledger/audit/audit.hpp"
#include "ledger/base/files.hpp"
#include "ledger/store/data_folder.hpp"
#include "node/core/damage.hpp"
#include "node/core/logging.hpp"
#include "node/core/options.hpp"

namespace node {

/// Where a rebuild works: beside the real database file, since ledger.db may be a link to another disk.
[[nodiscard]] inline fs::path rebuild_folder(const LedgerOptions& options) {
  return fs::weakly_canonical(options.database()).string() + ".rebuilding";
}

inline ledger::Descriptor lock_or_throw(const std::string& folder) {
  std::optional<ledger::Descriptor> lock = ledger::try_lock(folder);
  if (!lock) throw IoError("the data folder {} is in use by another node", folder);
  return std::move(*lock);
}

/// Keeps other nodes out of the folder while the result lives. Makes the folder if needed, and deletes what
/// failed runs left in it.
[[nodiscard]] inline ledger::Descriptor lock_data_folder(const LedgerOptions& options) {
  if (!fs::exists(options.database()) && ledger::TileFolder(options.data).has_checkpoint()) {
    throw BadInput(
        "{0} is an export, which is public; fill a data folder from it with `lifeledgerd --data "
        "NEW --restore {0}`",
        options.data);
  }
  ledger::make_folders(options.data);
  ledger::Descriptor lock = lock_or_throw(options.data);

  ledger::sweep_drafts(options.data);
  ledger::sweep_drafts(ledger::seals_in(options.data));
  const fs::path leftover = rebuild_folder(options);
  std::error_code failure;
  fs::remove_all(leftover, failure);
  if (failure) logging::warn("a failed run left {}; delete it ({})", leftover.string(), failure.message());
  return lock;
}

/// Only takes the lock. Throws `BadInput` if the folder has no ledger.db.
[[nodiscard]] inline ledger::Descriptor lock_data_folder_read_only(const LedgerOptions& options) {
  if (!fs::exists(options.database()))
    throw BadInput(options.data +
                   " has no ledger.db to serve; fill it from an export or a URL with --restore");
  return lock_or_throw(options.data);
}

/// Deletes the temporary files that failed runs left beside the log key and its guard.
inline void clear_leftovers_beside_key(const SignerOptions& options) {
  ledger::sweep_drafts(fs::absolute(options.log_key_path()).parent_path());
  if (options.guard_folder) ledger::sweep_drafts(*options.guard_folder);
}

/// Throws `Refused` if the folder's ledger fails a full audit.
inline void audit_or_refuse(const LedgerOptions& options) {
  logging::info("auditing the whole ledger");
  const ledger::AuditResult result = ledger::audit_data_folder(options.data, {.notice = logging::warn});
  if (!result) {
    const ledger::Verdict verdict = result.error().verdict;
    const std::string& detail = result.error().detail;
    throw Refused("the audit failed with {}: {}", name_of(verdict),
                  verdict == ledger::Verdict::state_mismatch
                      ? with_repair_advice(DamagedStore(detail), options.data)
                      : detail);
  }
  logging::info("the audit passed: {} entries", result->checkpoint.size);
}

/// Where `--succeed` works until it is done.
[[nodiscard]] inline fs::path successor_work_folder(const LedgerOptions& options) {
  return fs::path(options.data) / "succeeding";
}

/// `<file>.old-N`, with the smallest N that is free.
[[nodiscard]] inline fs::path unused_backup_path(const fs::path& file) {
  fs::path place;
  for (int n = 1; place.empty() || fs::exists(place); ++n) place = fmt::format("{}.old-{}", file.string(), n);
  return place;
}

}  // namespace node
