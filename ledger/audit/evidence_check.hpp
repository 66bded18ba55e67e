#pragma once

// Verifies evidence with only the log's key. The file's author is not trusted.

#include "ledger/audit/audit.hpp"

namespace ledger {

struct EvidenceResult {
  /// `fork` or `bad_entry`, if the evidence proves that the key signed something that no honest operator
  /// would.
  std::optional<Verdict> proved_verdict;
  /// A message that says what the evidence proves, and how to check further.
  std::string detail;
};

/// Returns an error if the evidence is invalid, and so proves nothing.
[[nodiscard]] tl::expected<EvidenceResult, std::string> check_evidence(const Evidence& evidence,
                                                                       const VerifierKey& key);

/// Why the entry is illegal at that index in every possible ledger, if it is. Throws `NewerFormat`.
[[nodiscard]] std::optional<Refusal> stateless_fault(std::uint64_t index, std::string_view entry);

}  // namespace ledger
