#pragma once

// Formats games, accounts, calls and refusals for the terminal, and says how well an answer is proved.

#include <span>
#include <string>

#include "client/api/names.hpp"
#include "client/api/sealed_state.hpp"
#include "client/cli/commands.hpp"

namespace client::cli {

/// The label, followed by the name in quotes if there is one.
[[nodiscard]] std::string with_name(const std::string& label, std::string_view name);
/// "Infinite", or "game 3".
[[nodiscard]] std::string describe(GameId game, std::string_view name = {});
/// The account's first eight hex digits.
[[nodiscard]] std::string describe(const Account& account, std::string_view name = {});
/// Describes the calls in the past tense, and merges runs of similar calls. `events` are those of the calls.
[[nodiscard]] std::string describe(std::span<const Call> calls, std::span<const Event> events,
                                   const NameBook& names = {});
/// The same, starting with "would have". `events` are a simulation's, if there was one.
[[nodiscard]] std::string describe_dry_run(std::span<const Call> calls,
                                           std::optional<std::span<const Event>> events = {});
/// " (signed by key 3fa85c1e)", or nothing for the account's first key.
[[nodiscard]] std::string signer_remark(const contract::Transaction& transaction);
/// Goes with any output that names a signer.
inline constexpr const char* signer_caveat =
    "Only a replay, such as 'lifeledger audit', shows that a signer was one of the account's keys.";
[[nodiscard]] std::string describe(const contract::Holdings& held);
[[nodiscard]] std::string describe_time(std::uint64_t unix_ms);
/// The refusal's message, followed by a command that would help, if there is one.
[[nodiscard]] std::string advise(const Problem& refusal);

/// Follows "proved" or "sealed". Such as "by 2 of 3 validators, at size 300, 4 s ago".
[[nodiscard]] std::string describe(const SealSupport& support);
/// Such as "proved by 2 of 3 validators, at size 300, 4 s ago".
[[nodiscard]] std::string describe(const Assurance& assurance);
[[nodiscard]] Json seal_json(const Assurance& assurance);

/// Adds a capital letter and a full stop.
[[nodiscard]] std::string sentence(std::string text);

}  // namespace client::cli
