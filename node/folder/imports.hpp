#pragma once

// What a restore and a succession take from their source besides its log.

#include "client/api/source.hpp"
#include "ledger/format/founding.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Adds the namings that are validly signed for this ledger or a predecessor, and logs how many it skips. A
/// damaged names.db is renamed first. Requires the folder to be locked.
void import_names(std::vector<ledger::Naming> namings, const fs::path& data_folder,
                  const ledger::Lineage& lineage);

/// Saves the source's policy, so that a node on this folder cannot drop its validators by accident.
void import_policy(ledger::LogSource& source, const fs::path& data_folder);

}  // namespace node
