#pragma once

// What evidence shows to someone who has only the verifier key. Whoever made the file is not believed.

#include "ledger/audit/audit.hpp"

namespace ledger {

struct Showing {
  /// `fork` or `bad_entry`, if it proves that the key signed what no honest operator would.
  std::optional<Verdict> conviction;
  /// For people: what it shows, and what would show more.
  std::string detail;
};

/// The error says why it shows nothing at all.
[[nodiscard]] tl::expected<Showing, std::string> weigh(const Evidence& evidence, const VerifierKey& key);

/// Why an entry would be illegal there in any ledger, after any others. Throws `NewerFormat`.
[[nodiscard]] std::optional<Refusal> fault_in_itself(std::uint64_t index, std::string_view entry);

}  // namespace ledger
