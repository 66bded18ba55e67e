#pragma once

// Why a replica stopped, kept in its data folder. It stays stopped for as long as that is there.

#include "node/folder/follower.hpp"

namespace node {

/// Logs the offence and saves its exhibits. Returns what to tell clients, even if the disk fails.
[[nodiscard]] std::string record_misbehaviour(const std::filesystem::path& data_folder,
                                              const Misbehaviour& misbehaviour);

/// Lets a replica go on to a successor of the key that it stopped for. The evidence is kept, under that key's
/// id.
void archive_evidence(const std::filesystem::path& data_folder, const ledger::VerifierKey& key);

/// What `record_misbehaviour` returned in an earlier run, if it was called.
[[nodiscard]] std::optional<std::string> recorded_misbehaviour(const std::filesystem::path& data_folder);

}  // namespace node
