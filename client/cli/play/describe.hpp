#pragma once

// The ledger's things in words.

#include <span>
#include <string>

#include "client/api/names.hpp"

namespace client::cli {

/// With the name in quotes after it, if there is one.
[[nodiscard]] std::string with_name(const std::string& label, std::string_view name);
/// "Infinite", or "game 3".
[[nodiscard]] std::string describe(GameId game, std::string_view name = {});
/// The first digits.
[[nodiscard]] std::string describe(const Account& account, std::string_view name = {});
/// What the calls did, in the past tense, with runs of like calls as one. `events` are theirs.
[[nodiscard]] std::string describe(std::span<const Call> calls, std::span<const Event> events,
                                   const NameBook& names = {});
[[nodiscard]] std::string describe(const contract::Holdings& held);
[[nodiscard]] std::string describe_time(std::uint64_t unix_ms);
/// A refusal, and the command that would help.
[[nodiscard]] std::string advise(const Problem& refusal);

}  // namespace client::cli
