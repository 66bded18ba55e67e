#pragma once

#include <filesystem>

#include "ledger/base/files.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {

/// Saves the last checkpoint that is known of a key which a successor has taken over from, and returns where.
/// An successor could invent a past, so only this shows what the earlier operator logged.
inline std::filesystem::path keep_predecessor(const std::filesystem::path& folder, const VerifierKey& key,
                                              const Checkpoint& checkpoint) {
  std::filesystem::path file = folder / ("predecessor-" + key.id().hex() + ".checkpoint");
  replace_file(file, checkpoint.note);
  return file;
}

}  // namespace ledger
