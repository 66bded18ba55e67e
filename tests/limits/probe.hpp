// What the tests of limits ask of a running node, and of the kernel about it.
#pragma once

#include <gmock/gmock.h>

#include <span>

#include "node/core/limits.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/node.hpp"
#include "tests/support/player.hpp"
#include "tests/support/socket.hpp"

namespace probe {

using namespace ledger::vocabulary;
namespace limits = node::limits;
using support::batch_text;

inline const Call evolve_infinite = contract::Evolve{GameId::infinite};
inline const Call evolve_creator = contract::Evolve{contract::creator_game(0)};

/// Fails the test if the process has ever held more memory than this, and prints what it did hold. A
/// sanitizer's own memory would swamp the figure, so there it is only printed.
void expect_peak_memory_below(pid_t process, std::size_t mib);

/// A `Launch::wrapper` under which a program cannot allocate more than this, unless it has a sanitizer.
[[nodiscard]] std::vector<std::string> memory_cap(std::size_t mib);

/// The value of one line of `/metrics`, named without its `lifeledger_`.
[[nodiscard]] double metric(const support::Node& node, const std::string& name);

[[nodiscard]] std::string json_text(const ledger::SignedTransaction& transaction);
[[nodiscard]] std::string simulation_text(const std::vector<Call>& calls);

/// The header by which a trusted proxy names a client.
[[nodiscard]] inline std::string from(const std::string& client) {
  return "X-Forwarded-For: " + client + "\r\n";
}

/// Adds that many entries, each of 64 evolves and about 6 KB.
void fill(const support::Node& node, support::Player& player, std::size_t entries);

[[nodiscard]] std::string repeated(std::string_view text, std::size_t times);
[[nodiscard]] std::size_t occurrences(std::string_view text, std::string_view part);

/// Matches a `support::Message` that is a problem with this status and code, and mentions the cause.
[[nodiscard]] testing::Matcher<support::Message> is_problem(int status, const std::string& code,
                                                            const std::string& cause);

}  // namespace probe
