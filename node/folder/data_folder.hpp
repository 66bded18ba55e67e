#pragma once

// What every role and job does with a data folder as a whole.

#include "ledger/base/files.hpp"
#include "node/core/options.hpp"

namespace node {

/// Keeps other nodes out of the folder while the result lives. Makes the folder if needed, and deletes what
/// failed runs left in it.
[[nodiscard]] ledger::Descriptor lock_data_folder(const LedgerOptions& options);
/// Only takes the lock. Throws `BadInput` if the folder has no ledger.db.
[[nodiscard]] ledger::Descriptor lock_data_folder_read_only(const LedgerOptions& options);
/// Deletes the temporary files that failed runs left beside the log key and its guard.
void clear_leftovers_beside_key(const SignerOptions& options);

/// Throws `Refused` if the folder's ledger fails a full audit.
void audit_or_refuse(const LedgerOptions& options);

/// Where a rebuild works: beside the real database file, since ledger.db may be a link to another disk.
[[nodiscard]] fs::path rebuild_folder(const LedgerOptions& options);
/// Where `--succeed` works until it is done.
[[nodiscard]] fs::path successor_work_folder(const LedgerOptions& options);
/// `<file>.old-N`, with the smallest N that is free.
[[nodiscard]] fs::path unused_backup_path(const fs::path& file);

}  // namespace node
