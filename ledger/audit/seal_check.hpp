#pragma once

// Fetches and checks the seal and the policy that a source serves beside its log.

#include "ledger/audit/audit.hpp"

namespace ledger {

/// Call this before reading the checkpoint, so that the checkpoint covers the seal. A failure is only a
/// notice.
[[nodiscard]] std::optional<std::string> offered_seal(LogSource& source, const Notice& notice);

/// A policy that cannot be fetched or parsed is skipped with a notice. A static host may answer any path with
/// an HTML page.
[[nodiscard]] std::optional<std::string> offered_policy(LogSource& source, const Notice& notice);

/// Parses a seal, and checks that the key signed it and that it is no larger than `head`.
[[nodiscard]] tl::expected<Seal, std::string> seal_within(std::string_view text, const VerifierKey& key,
                                                          const TreeHead& head);
/// Like `seal_within`, but skips an unusable seal with a notice.
[[nodiscard]] std::optional<Seal> usable_seal(const std::optional<std::string>& text, const VerifierKey& key,
                                              const TreeHead& head, const Notice& notice);

/// Returns `fork` unless the tree extends the seal. Requires `checkpoint` to be the tree's head, and to be no
/// smaller than the seal.
[[nodiscard]] std::optional<Finding> fork_from(const Seal& seal, const Checkpoint& checkpoint,
                                               TileTree& tree);
/// Returns `bad_seal` unless the seal has the ledger id and the state root that a replay to its size
/// produced.
[[nodiscard]] std::optional<Finding> seal_mismatch(const Seal& seal, const Hash& ledger_id,
                                                   const Hash& state_root);

}  // namespace ledger
