#pragma once

// Records in the data folder why a replica stopped. The replica stays stopped for as long as the record
// exists.

#include "node/folder/follower.hpp"

namespace node {

/// Logs the misbehaviour and saves its evidence. Returns what to tell clients, even if the disk fails.
[[nodiscard]] std::string record_misbehaviour(const fs::path& data_folder, const Misbehaviour& misbehaviour);

/// Lets a stopped replica follow a successor. The evidence moves to a folder that is named after the old
/// key's id.
void archive_evidence(const fs::path& data_folder, const ledger::VerifierKey& key);

/// What `record_misbehaviour` returned in an earlier run, if it was called.
[[nodiscard]] std::optional<std::string> recorded_misbehaviour(const fs::path& data_folder);

}  // namespace node
