#pragma once

#include <filesystem>

#include "ledger/audit/evidence.hpp"

namespace client {

struct KeptEvidence {
  /// Empty if it could not be saved.
  std::optional<std::filesystem::path> path;
  /// Tells the user where it is and how to check it, or else holds all of it.
  std::string words;
};

/// Saves it as that file, or by default in the user's data home. A disk that fails does not hide a verdict,
/// so nothing is thrown.
[[nodiscard]] KeptEvidence keep_evidence(const ledger::Evidence& evidence,
                                         const std::optional<std::string>& file = {});

}  // namespace client
