#pragma once

// Opens the ledger that the flags describe, or creates it.

#include "ledger/base/files.hpp"
#include "ledger/format/entry.hpp"
#include "node/core/options.hpp"

namespace node {

/// A ledger that this node signs.
struct OwnLedger {
  ledger::Lineage lineage;
  ledger::SigningKey key;
  /// The locks on its guards. Keep them for as long as the node signs.
  std::vector<ledger::Descriptor> locks;
};

/// For a single node. Throws `BadInput` if a flag or the log key disagrees with an existing ledger, and
/// `Refused` if the guard shows that signing would fork the log.
[[nodiscard]] OwnLedger open_or_create(const SequencerOptions& options);

// The steps of `open_or_create`, which the other roles and the jobs use too.

/// These throw `BadInput` if a flag or the log key does not match the ledger.
void require_same_ledger(const LedgerOptions& options, const ledger::Lineage& lineage);
void require_same_name(const LedgerOptions& options, const ledger::VerifierKey& key);
void require_same_rules(const LedgerOptions& options, const contract::Parameters& parameters);
[[nodiscard]] ledger::SigningKey load_log_key(const SignerOptions& options, const ledger::Lineage& lineage);

/// A new genesis as the flags describe it. Makes the log key if needed, and signs nothing.
[[nodiscard]] OwnLedger make_genesis(const SignerOptions& options);
/// Commits the genesis to a new store. Requires the ledger to have no succession.
ledger::Checkpoint create_store(const fs::path& database, const OwnLedger& own);

}  // namespace node
