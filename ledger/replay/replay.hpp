#pragma once

// The one path by which a transaction changes state, for the sequencer, a replica and an audit alike.

#include <optional>
#include <string_view>
#include <vector>

#include "ledger/replay/entry_stream.hpp"
#include "ledger/store/indexer.hpp"

namespace ledger {

/// Checks nonce, expiry and calls, in that order, and records the changes as those of entry `index`.
/// Under replay, the events must also be the `claimed` lines. A refusal leaves the state as it was.
[[nodiscard]] Result<std::vector<Event>> apply(State& state, std::uint64_t index, const Verified& transaction,
                                               std::uint64_t time_ms,
                                               std::optional<std::string_view> claimed = {});

/// `apply` for an entry that is already in a log. Throws `NewerFormat` for one that it cannot judge.
[[nodiscard]] Result<void> replay(State& state, const Decoded& entry);

}  // namespace ledger
