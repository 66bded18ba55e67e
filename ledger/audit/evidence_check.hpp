#pragma once

// What evidence shows to someone who has only the verifier key. Whoever made the file is not believed.

#include "ledger/audit/audit.hpp"

namespace ledger {

struct EvidenceResult {
  /// `fork` or `bad_entry`, if it proves that the key signed what no honest operator would.
  std::optional<Verdict> conviction;
  /// For people: what it shows, and what would show more.
  std::string detail;
};

/// The error says why it shows nothing at all.
[[nodiscard]] tl::expected<EvidenceResult, std::string> check_evidence(const Evidence& evidence,
                                                                       const VerifierKey& key);

/// Why an entry would be illegal there in any ledger, after any others. Throws `NewerFormat`.
[[nodiscard]] std::optional<Refusal> stateless_fault(std::uint64_t index, std::string_view entry);

}  // namespace ledger
