// Each case declares a state, a transaction, and the whole diff or the refusal.

#include "contract/transition.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "contract/state_view.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace contract;
using namespace support;

const Account me{{1}};
const Account you{{2}};
constexpr Parameters parameters{.dim = 8, .spawn_cost = 3};
constexpr std::uint64_t now_ms = 1000;

struct Case {
  /// Over the genesis.
  Diff state;
  std::uint64_t nonce = 0;
  std::optional<std::uint64_t> expires_ms;
  /// Sent by `me`.
  std::string calls;
  std::string expected;
};

/// An account reads: nonce, credits, tokens, unused tokens, games.
std::string described(const Diff& diff) {
  const auto who = [](const std::optional<Account>& account) {
    return !account ? "nobody" : account == me ? "me" : "you";
  };
  std::vector<std::string> parts;
  parts.reserve(diff.accounts.size() + diff.games.size() + diff.tokens.size() + diff.starts.size());
  for (const auto& [account, held] : diff.accounts) {
    parts.push_back(fmt::format("{} {} {} {} {} {}", who(account), held.nonce, held.credits, held.tokens,
                                held.unused_tokens, held.games));
  }
  for (const auto& [id, game] : diff.games) {
    parts.push_back(fmt::format("game {} of {} at {} with {} cells", to_string(id), who(game.owner),
                                game.generation, game.board.population()));
  }
  for (const auto& [id, token] : diff.tokens)
    parts.push_back(fmt::format("token {} of {} {}", id, who(token.owner), token.used ? "used" : "unused"));
  for (const auto& [hash, id] : diff.starts) parts.push_back("start of " + to_string(id));
  return fmt::format("{}", fmt::join(parts, "; "));
}

void expect_each(const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    Overlay state(parameters, genesis_state(parameters.dim));
    state.absorb(each.state);
    const Result<Changes> changes = transition(
        state,
        {.sender = me, .nonce = each.nonce, .expires_ms = each.expires_ms, .calls = calls_from(each.calls)},
        {1, now_ms});
    EXPECT_EQ(changes ? described(changes->diff) : outcome_of(changes), each.expected) << each.calls;
  }
}

TEST(Transition, ChecksTheNonceThenTheExpiryThenTheCalls) {
  const Diff state{.accounts = {{me, {.nonce = 4}}}};
  expect_each({
      {.state = state, .nonce = 3, .expires_ms = 1, .calls = "evolve 9", .expected = "bad_nonce"},
      {.state = state, .nonce = 5, .expires_ms = 1, .calls = "evolve 9", .expected = "bad_nonce"},
      {.state = state, .nonce = 4, .expires_ms = now_ms - 1, .calls = "evolve 9", .expected = "expired"},
      {.state = state, .nonce = 4, .expires_ms = now_ms, .calls = "evolve 9", .expected = "unknown_game@0"},
      {.state = state, .nonce = 4, .expires_ms = now_ms, .calls = "expect 0 0", .expected = "me 5 0 0 0 0"},
  });
}

TEST(Transition, CountsCreditsAndGamesInItsDiff) {
  const Diff state{.accounts = {{me, {.credits = 7}}, {you, {.nonce = 9, .credits = 1}}}};
  expect_each({
      {.calls = "2*evolve 0", .expected = "me 1 2 0 0 0; game 0 of nobody at 2 with 10 cells"},
      {.state = state, .calls = "2*send_credits 2 " + you.hex(), .expected = "me 1 3 0 0 0; you 9 5 0 0 0"},
      {.state = state, .calls = "send_credits 7 " + me.hex(), .expected = "me 1 7 0 0 0"},
      {.state = state,
       .calls = "spawn B3/S23 0 0 7 0 0 0 0 0; evolve 1",
       .expected = "me 1 5 0 0 1; game 1 of me at 1 with 3 cells; start of 1"},
      {.state = state, .calls = "2*spawn B3/S23 0 0 7 0 0 0 0 0", .expected = "duplicate_game@1"},
  });
}

TEST(Transition, CountsTokensInItsDiff) {
  const Diff state{.accounts = {{me, {.tokens = 2, .unused_tokens = 1}}},
                   .tokens = {{2, {me, true}}, {3, {me, false}}}};
  expect_each({
      {.calls = "evolve infinite",
       .expected = "me 1 0 1 1 0; game infinite of nobody at 2 with 8 cells; token 2 of me unused"},
      {.state = state,
       .calls = "give_life 3 0 0",
       .expected = "me 1 0 2 0 0; game infinite of nobody at 1 with 8 cells; token 3 of me used"},
      {.state = state,
       .calls = "send_token 3 " + you.hex(),
       .expected = "me 1 0 1 0 0; you 0 0 1 1 0; token 3 of you unused"},
      {.state = state,
       .calls = "send_token 2 " + you.hex(),
       .expected = "me 1 0 1 1 0; you 0 0 1 0 0; token 2 of you used"},
      {.state = state, .calls = "send_token 3 " + me.hex(), .expected = "me 1 0 2 1 0; token 3 of me unused"},
  });
}

TEST(Overlay, ShowsItsDiffOverItsBaseAndLeavesTheBaseAlone) {
  const Overlay base(parameters, genesis_state(parameters.dim));
  Overlay above(&base);
  above.absorb({.accounts = {{me, {.credits = 1}}, {you, {.credits = 2}}}});
  above.absorb({.accounts = {{me, {.credits = 3}}}, .starts = {{Hash{}, creator_game(1)}}});
  EXPECT_EQ(described(above.diff), "me 0 3 0 0 0; you 0 2 0 0 0; start of 1");
  EXPECT_EQ(above.creator_game_count(), 2U);
  EXPECT_TRUE(above.game(GameId::infinite) == base.game(GameId::infinite));
  EXPECT_EQ(base.holdings(me).credits, 0U);
}

}  // namespace
