#pragma once

// Opens the ledger that the flags describe, or founds it.

#include "ledger/base/files.hpp"
#include "ledger/format/lineage.hpp"
#include "node/core/options.hpp"

namespace node {

/// Makes the data folder if need be, keeps other nodes out of it, and clears what failed runs have left.
[[nodiscard]] ledger::Descriptor lock_data_folder(const Options& options);

/// Throws `Refused` if the folder holds a ledger that fails a whole audit.
void audit_or_refuse(const Options& options);

struct OwnLedger {
  ledger::Lineage lineage;
  ledger::SigningKey key;
  /// On its guards, for as long as it signs.
  std::vector<ledger::Descriptor> locks;
};

/// For a single node. Throws `BadInput` if a flag or the log key disagrees with an existing ledger, and
/// `Refused` if the guard shows that signing would fork the log.
[[nodiscard]] OwnLedger open_or_create(const Options& options);

// Its steps, which the other roles take too.

/// Where a rebuild works: beside the old file, which ledger.db may be a link to.
[[nodiscard]] std::filesystem::path rebuild_folder(const Options& options);
/// `<file>.old-N`, with the least N that is free.
[[nodiscard]] std::filesystem::path unused_backup_path(const std::filesystem::path& file);
/// Where `--succeed` works, until it is done.
[[nodiscard]] std::filesystem::path successor_work_folder(const Options& options);
/// These throw `BadInput` if a flag, or the key, is not the ledger's.
void require_same_ledger(const Options& options, const ledger::Lineage& lineage);
[[nodiscard]] ledger::SigningKey load_log_key(const Options& options, const ledger::Lineage& lineage);
/// Parts of the first.
void require_same_name(const Options& options, const ledger::VerifierKey& key);
void require_same_rules(const Options& options, const contract::Parameters& parameters);

/// A new genesis as the flags describe it. Makes the log key if need be, and signs nothing.
[[nodiscard]] OwnLedger make_genesis(const Options& options);
/// Commits the genesis alone to a new store. Requires the ledger to have no succession.
ledger::Checkpoint create_store(const std::filesystem::path& database, const OwnLedger& own);

}  // namespace node
