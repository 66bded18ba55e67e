#pragma once

// The ledger's things in words.

#include <span>
#include <string>

#include "client/api/vocabulary.hpp"

namespace client::cli {

/// "Infinite", or "game 3".
[[nodiscard]] std::string describe(GameId game);
/// The first digits.
[[nodiscard]] std::string describe(const Account& account);
/// What the calls did, in the past tense, with runs of evolves as one. `events` are theirs.
[[nodiscard]] std::string describe(std::span<const Call> calls, std::span<const Event> events);
[[nodiscard]] std::string describe(const contract::Holdings& held);
[[nodiscard]] std::string describe_time(std::uint64_t unix_ms);
/// A refusal, and the command that would help.
[[nodiscard]] std::string advise(const Problem& refusal);

}  // namespace client::cli
