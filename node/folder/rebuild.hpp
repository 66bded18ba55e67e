#pragma once

// Makes ledger.db anew from nothing but its entries and its checkpoint, so that no damage to any other table
// is carried over. It is all or nothing, and signs nothing. Both throw `Refused` if the log itself is damaged
// or illegal.

#include "node/folder/copy_log.hpp"

namespace node {

/// The old file is kept beside the new. Returns the checkpoint that both hold.
ledger::Checkpoint rebuild(const Options& options);

/// Does it if the store has an older schema, drops the old file, and returns true. Requires the data folder
/// to be claimed. `finish` is given the new store's folder before that takes the old one's place, and may
/// call it off by throwing.
bool migrate(const Options& options, const StatusReport& report = {},
             const std::function<void(const std::filesystem::path&)>& finish = {});

}  // namespace node
