#pragma once

#include <filesystem>

#include "ledger/base/files.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {

/// Saves the last known checkpoint of a key that a successor has replaced, and returns the file's path. A
/// successor could invent its history, so only this checkpoint proves what the earlier operator logged.
inline std::filesystem::path keep_predecessor(const std::filesystem::path& folder, const VerifierKey& key,
                                              const Checkpoint& checkpoint) {
  std::filesystem::path file = folder / ("predecessor-" + key.id().hex() + ".checkpoint");
  replace_file(file, checkpoint.note);
  return file;
}

}  // namespace ledger
