#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "contract/state_view.hpp"
#include "contract/transition.hpp"
#include "tests/support/model.hpp"
#include "tests/support/player.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace contract;
using namespace support;

Transaction next_of(const StateView& state, const Account& sender, std::vector<Call> calls) {
  return {.sender = sender, .nonce = state.holdings(sender).nonce, .calls = std::move(calls)};
}

TEST(Contract, EveryRefusalAndWhichOneWins) {
  // Account 1 has 2 credits, token 2 (used, on row 0, column 0) and token 3. Account 2 has 4 (used) and 5.
  Model state({.dim = 8, .spawn_cost = 3});
  ASSERT_TRUE(state.run(account_from(1), calls_from("2*evolve 0; 2*evolve infinite")));
  ASSERT_TRUE(state.run(account_from(2), calls_from("2*evolve infinite; give_life 4 0 7")));
  ASSERT_TRUE(state.run(account_from(1), calls_from("give_life 2 0 0")));
  const std::string me = account_from(1).hex();
  const std::string other = account_from(2).hex();
  const std::string hash = hash_of(state.games.at(GameId::infinite).board).hex();
  const std::string acorn = "0 0 0 32 8 103 0 0";
  const std::string spawn = "spawn B3/S23 1 2 3 4 5 6 7 255";

  const std::vector<std::pair<std::string, std::string>> table = {
      {"evolve infinite; evolve 0", "ok"},
      {"evolve 1", "unknown_game@0"},
      {"evolve 0; evolve 9007199254740991", "unknown_game@1"},

      {"give_life 3 0 1", "ok"},
      {"give_life 1 0 1", "unknown_token@0"},
      {"give_life 6 8 8", "unknown_token@0"},
      {"give_life 5 0 1", "not_token_owner@0"},
      {"give_life 4 8 8", "not_token_owner@0"},
      {"give_life 2 8 8", "token_used@0"},
      {"give_life 2 0 0", "token_used@0"},
      {"give_life 3 8 0", "out_of_range@0"},
      {"give_life 3 0 8", "out_of_range@0"},
      {"give_life 3 4294967296 1", "out_of_range@0"},
      {"give_life 3 0 0", "cell_alive@0"},
      {"give_life 3 0 1; give_life 3 0 2", "token_used@1"},
      {"evolve infinite; give_life 6 1 3; give_life 3 1 3", "cell_alive@2"},

      {"evolve 0; " + spawn + "; evolve 1; expect 1 1", "ok"},
      {"evolve 0; spawn B/S 0 0 0 0 0 0 0 0; evolve 1", "ok"},
      {"spawn B3/S23 0 0 0 32 8 103 0", "bad_board@0"},
      {"spawn B3/S23 " + acorn + " 0", "bad_board@0"},
      {"spawn B3/S23 0 0 0 32 8 103 0 256", "bad_board@0"},
      {"spawn B3/S23 0 0 0 32 8 103 0 18446744073709551616", "bad_board@0"},
      {"spawn B2/S34H " + acorn, "duplicate_game@0"},
      {"evolve 0; " + spawn + "; evolve 1; " + spawn, "duplicate_game@3"},
      {spawn, "insufficient_credits@0"},
      {"evolve infinite; " + spawn, "insufficient_credits@1"},

      {"expect infinite 5; expect 0 2; expect infinite 5 " + hash, "ok"},
      {"expect 1 7 " + hash, "unknown_game@0"},
      {"expect infinite 4 " + hash, "stale_board@0"},
      {"expect 0 2 " + hash, "stale_board@0"},
      {"give_life 3 0 1; expect infinite 5; expect infinite 5 " + hash, "stale_board@2"},

      {"send_token 2 " + other + "; send_token 3 " + me + "; give_life 3 0 1", "ok"},
      {"send_token 6 " + other, "unknown_token@0"},
      {"send_token 5 " + me, "not_token_owner@0"},
      {"send_token 3 " + other + "; give_life 3 0 1", "not_token_owner@1"},
      {"send_token 2 " + me + "; give_life 2 0 1", "token_used@1"},

      {"2*send_credits 2 " + me + "; send_credits 2 " + Account{}.hex(), "ok"},
      {"send_credits 2 " + other + "; send_credits 0 " + other, "out_of_range@1"},
      {"send_credits 2 " + me + "; send_credits 3 " + me, "insufficient_credits@1"},
      {"3*send_credits 1 " + other, "insufficient_credits@2"},
  };
  for (const auto& [script, expected] : table) {
    EXPECT_EQ(outcome_of(transition(state, next_of(state, account_from(1), calls_from(script)), {})),
              expected)
        << script;
    EXPECT_EQ(outcome_of(Model(state).run(account_from(1), calls_from(script))), expected) << script;
  }
  const Refusal poor = transition(state, next_of(state, account_from(1), calls_from(spawn)), {}).error();
  EXPECT_EQ(poor.detail, "a spawn costs 3 credits and you have 2");
  EXPECT_EQ(poor.advice, "earn 1 by evolving a Creator game");
  EXPECT_EQ(poor.missing_credits, 1);
}

TEST(Contract, GenesisIsTheAcornAtEveryDim) {
  for (int dim = limits::min_dim; dim <= limits::max_dim; ++dim)
    ASSERT_TRUE(genesis_state(dim).games == Model({.dim = dim}).games) << dim;
  const Game infinite = genesis_state(32).games.at(GameId::infinite);
  EXPECT_EQ(infinite.generation, 1U);
  EXPECT_EQ(to_string(rows_of(infinite.board)[14]), "103");
}

TEST(Contract, AgreesWithTheModelAndConservesCredits) {
  const std::vector<Account> accounts{account_from(1), account_from(2), account_from(3)};
  std::set<Code> met;
  for (const int dim : {8, 9, 32, 65}) {
    const std::uint64_t cost = dim == 9 ? 0 : 4;
    Model model({.dim = dim, .spawn_cost = cost});
    Overlay state(model.settings, genesis_state(dim));
    const Diff& whole = state.diff;
    CallMaker maker(dim, accounts);
    for (int turn = 0; turn < 6000 / dim; ++turn) {
      SCOPED_TRACE("dim " + std::to_string(dim) + ", turn " + std::to_string(turn));
      const Transaction transaction = maker.transaction(model, Player(1 + maker.below(3), Hash())).body;
      const Place place{.index = model.size, .time_ms = 1000};
      const auto expected = model.apply(transaction, place.time_ms);
      const auto changes = transition(state, transaction, place);
      ASSERT_EQ(outcome_of(changes), outcome_of(expected));
      if (!changes) {
        met.insert(changes.error().code);
        continue;
      }
      state.absorb(changes->diff);
      ASSERT_TRUE(changes->events() == *expected);
      ASSERT_TRUE(whole.games == model.games && whole.tokens == model.tokens);
      ASSERT_TRUE(whole.keys == model.key_lists && whole.claims == model.claims);
      ASSERT_EQ(state.creator_game_count(), model.starts.size());
      for (const auto& [hash, id] : whole.starts) ASSERT_EQ(model.game_started_from(hash), id);

      std::uint64_t held = 0;
      for (const Account& owner : accounts) {
        ASSERT_TRUE(state.holdings(owner) == model.holdings(owner));
        held += state.holdings(owner).credits;
      }
      std::uint64_t earned = 0;
      for (const auto& [id, game] : whole.games) earned += id == GameId::infinite ? 0 : game.generation;
      ASSERT_EQ(held + cost * (state.creator_game_count() - 1), earned);
      ASSERT_EQ(whole.tokens.size() + 1, whole.games.at(GameId::infinite).generation);
    }
  }
  EXPECT_EQ(met.size(), 17U) << "the random moves should meet every refusal but too_many_keys";
}

TEST(Rows, AreDecimalAndBelowTwoToThe256) {
  const std::string most = "115792089237316195423570985008687907853269984665640564039457584007913129639935";
  for (const char* text : {"0", "18446744073709551615", "18446744073709551616", most.c_str()})
    EXPECT_EQ(to_string(parse_row(text).value()), text);
  for (const char* text : {"", "00", "01", "-1", "+1", "1 ", "1.0", "1e3", "0x1"})
    EXPECT_FALSE(parse_row(text)) << text;
  EXPECT_FALSE(parse_row(edited(most, "639935", "639936")));
}

TEST(Rows, PutColumnZeroHighAndPadOnTheHighSide) {
  life::Board board(32, 32);
  board.set({.x = 9, .y = 0});
  EXPECT_EQ(to_string(rows_of(board)[0]), "4194304");

  std::mt19937_64 random(board.population());
  for (const int dim : {8, 9, 53, 63, 64, 65, 128, 250}) {
    life::Board soup(dim, dim);
    for (int i = 0; i < 4 * dim; ++i)
      soup.set({static_cast<int>(random() % dim), static_cast<int>(random() % dim)});
    EXPECT_EQ(hash_of(soup), naive_hash(soup)) << dim;
    EXPECT_TRUE(unpack(pack(soup), dim) == soup && board_of(rows_of(soup), dim) == soup) << dim;
    EXPECT_FALSE(unpack(pack(soup) + '\0', dim)) << dim;
    EXPECT_EQ(unpack("\x80" + pack(soup).substr(1), dim).has_value(), dim % 8 == 0) << dim;
  }
}

TEST(Rules, HaveOneSpelling) {
  for (const char* text : {"B3/S23", "B/S", "B012345678/S012345678", "B04/SV", "B26/S0H"})
    EXPECT_EQ(protocol_spelling(life::parse_protocol_rule(text).value()), text);
  for (const char* text : {"", "b3/s23", "B3/S32", "B33/S2", "B9/S", "B5/SV", "B/S7H", "B3S23", "23/3",
                           "B3/S23M", "B3/S23HV", "B3/S23 ", "B3/S2/S3", "B3/S23:T8,8"}) {
    EXPECT_FALSE(life::parse_protocol_rule(text)) << text;
  }
}

}  // namespace
