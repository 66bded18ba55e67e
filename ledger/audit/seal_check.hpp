#pragma once

// Fetches and checks the seal and the policy that a source serves beside its log.

#include <fmt/core.h>

#include "ledger/audit/audit.hpp"

namespace ledger {

/// Call this first, so that the checkpoint that is read next covers the seal. A failure is only a notice.
[[nodiscard]] inline std::optional<std::string> offered_seal(LogSource& source, const Notice& notice) {
  try {
    return source.seal();
  } catch (const std::runtime_error& error) {
    notice(fmt::format("The seal is ignored: {}.", error.what()));
    return std::nullopt;
  }
}

/// A bad policy is skipped with a notice, because a static host may answer any path with an HTML page.
[[nodiscard]] inline std::optional<std::string> offered_policy(LogSource& source, const Notice& notice) {
  try {
    std::optional<std::string> text = source.policy();
    if (const auto policy = Policy::parse(text.value_or("")); text && !policy) throw BadInput(policy.error());
    return text;
  } catch (const std::runtime_error& error) {
    notice(fmt::format("The policy is ignored: {}.", error.what()));
    return std::nullopt;
  }
}

/// Parses a seal, and checks that the key signed it and that it is no larger than `head`.
[[nodiscard]] inline OrError<Seal> seal_within(std::string_view text, const VerifierKey& key,
                                               const TreeHead& head) {
  auto seal = Seal::open(text, key);
  if (!seal || seal->head.size <= head.size) return seal;
  return reject("it covers {} entries, and the checkpoint only {}", seal->head.size, head.size);
}

/// Like `seal_within`, but skips an unusable seal with a notice.
[[nodiscard]] inline std::optional<Seal> usable_seal(const std::optional<std::string>& text,
                                                     const VerifierKey& key, const TreeHead& head,
                                                     const Notice& notice) {
  if (!text) return std::nullopt;
  auto seal = seal_within(*text, key, head);
  if (seal) return std::move(*seal);
  notice(fmt::format("The seal is ignored: {}.", seal.error()));
  return std::nullopt;
}

/// Returns `fork` unless the tree extends the seal. Requires `checkpoint` to be the tree's head, and to be no
/// smaller than the seal.
[[nodiscard]] inline std::optional<Finding> fork_from(const Seal& seal, const Checkpoint& checkpoint,
                                                      TileTree& tree) {
  if (tree.extends(seal.head)) return std::nullopt;
  return Finding{.verdict = Verdict::fork,
                 .detail = fmt::format("the first {} entries are not those of the seal", seal.head.size),
                 .evidence = fork_evidence(seal.checkpoint(), checkpoint, tree)};
}

/// Returns `bad_seal` unless the seal has the ledger id and the state root of a replay to its size.
[[nodiscard]] inline std::optional<Finding> seal_mismatch(const Seal& seal, const Hash& ledger_id,
                                                          const Hash& state_root) {
  const auto mismatch = [&](std::string_view what, const Hash& sealed, const Hash& replayed) {
    return Finding{.verdict = Verdict::bad_seal,
                   .detail = fmt::format("the seal of {} entries gives the {} as {}, but a replay gives {}",
                                         seal.head.size, what, sealed.hex(), replayed.hex()),
                   .evidence = Evidence{seal}};
  };
  if (seal.ledger_id != ledger_id) return mismatch("ledger's id", seal.ledger_id, ledger_id);
  if (seal.state_root != state_root) return mismatch("state root", seal.state_root, state_root);
  return std::nullopt;
}

}  // namespace ledger
