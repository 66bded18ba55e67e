#pragma once

#include <filesystem>

#include "ledger/audit/evidence.hpp"

namespace client {

struct KeptEvidence {
  /// Empty if it could not be saved.
  std::optional<std::filesystem::path> path;
  /// Tells the user where it is and how to check it, or holds the evidence itself if it was not saved.
  std::string message;
};

/// Saves it as that file, or by default in the user's data home. It never throws, so that a disk error cannot
/// hide a verdict.
[[nodiscard]] KeptEvidence keep_evidence(const ledger::Evidence& evidence,
                                         const std::optional<std::string>& file = {});

}  // namespace client
