#pragma once

// A succession that leaves entries behind also undoes their revocations, so the operator must warn those
// players.

#include <fmt/core.h>

#include "ledger/replay/replay.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Describes the call if it revoked a key, or took away rights that the key has in `keys`.
inline std::optional<std::string> describe_revocation(const Call& call, const Account& account,
                                                      const contract::KeyList& keys) {
  if (const auto* revoke = std::get_if<contract::Revoke>(&call)) {
    const auto kept = keys.find(revoke->key);
    return fmt::format("revoked key {} of account {}. {}", revoke->key.hex(), account.hex(),
                       kept == keys.end()
                           ? "The successor does not have that key either."
                           : fmt::format("That key is back, with the role {}.", name_of(kept->second.role)));
  }
  const auto* grant = std::get_if<contract::Grant>(&call);
  const auto kept = grant != nullptr ? keys.find(grant->key) : keys.end();
  if (kept == keys.end()) return std::nullopt;
  const auto& [role, until] = kept->second;
  if (grant->role <= role && grant->until.value_or(limits::max_number) >= until.value_or(limits::max_number))
    return std::nullopt;
  return fmt::format(
      "reduced the role or the lifetime of key {} of account {}. That key has its earlier rights again.",
      grant->key.hex(), account.hex());
}

/// One sentence for each revocation in the tree's entries from `first` on. `state` is the successor's. Those
/// entries may be illegal or unreadable, which is often why they are left behind.
[[nodiscard]] inline std::vector<std::string> dropped_revocations(ledger::TileTree& tree, std::uint64_t first,
                                                                  const contract::StateView& state) {
  std::vector<std::string> found;
  for (ledger::EntryRange unread{first, tree.head().size}; unread.first < unread.end;) {
    std::uint64_t index = unread.first;
    std::vector<std::string> texts;
    try {
      texts = ledger::take_bundle(tree, unread);
    } catch (const std::runtime_error& error) {
      found.push_back(fmt::format("The entries from {} on cannot be read, and may hold revocations: {}",
                                  index, error.what()));
      break;
    }
    for (const std::string& text : texts) {
      const Result<ledger::EntryParts> parts = ledger::split_entry(text);
      for (const Call& call : parts ? parts->transaction.body.calls : std::vector<Call>()) {
        const Account& account = parts->transaction.body.sender;
        if (const auto words = describe_revocation(call, account, state.keys(account)))
          found.push_back(fmt::format("Entry {} {}", index, *words));
      }
      ++index;
    }
  }
  return found;
}

}  // namespace node
