#pragma once

// What a restore and a succession take from their source besides its log.

#include <filesystem>

#include "client/api/source.hpp"
#include "ledger/format/lineage.hpp"

namespace node {

/// Merges into the folder's names those that are sound and of this world, and logs what it leaves out. A
/// damaged file of names is set aside. Requires the folder to be claimed.
void import_names(std::vector<ledger::Naming> namings, const std::filesystem::path& data_folder,
                  const ledger::Lineage& lineage);

/// So that a node on the folder does not drop the source's validators unasked.
void import_policy(ledger::LogSource& source, const std::filesystem::path& data_folder);

}  // namespace node
