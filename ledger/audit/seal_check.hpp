#pragma once

// How any reader of a log treats the seal beside it.

#include "ledger/audit/audit.hpp"

namespace ledger {

/// Call it before reading the checkpoint, which then covers it. A seal that cannot be had stops nothing.
[[nodiscard]] std::optional<std::string> offered_seal(LogSource& source, const Notice& notice);

/// Likewise. One that does not parse is passed over, since a static host may answer any path with a page.
[[nodiscard]] std::optional<std::string> offered_policy(LogSource& source, const Notice& notice);

/// A seal that the key signed, and that is no larger than `head`. The error says why it is not one.
[[nodiscard]] tl::expected<Seal, std::string> seal_within(std::string_view text, const VerifierKey& key,
                                                          const TreeHead& head);
/// The same, but passes over any other, and says so.
[[nodiscard]] std::optional<Seal> usable_seal(const std::optional<std::string>& text, const VerifierKey& key,
                                              const TreeHead& head, const Notice& notice);

/// `fork`, unless the tree extends the seal. Requires `checkpoint` to be the tree's, and no smaller.
[[nodiscard]] std::optional<Finding> fork_from(const Seal& seal, const Checkpoint& checkpoint,
                                               TileTree& tree);
/// `bad_seal`, unless it says what a replay to its size has found.
[[nodiscard]] std::optional<Finding> falsehood_of(const Seal& seal, const Hash& ledger_id,
                                                  const Hash& state_root);

}  // namespace ledger
