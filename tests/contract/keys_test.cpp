// Version 2: the text of its transactions, the roles of keys, and claims.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "contract/claim.hpp"
#include "contract/entry.hpp"
#include "tests/support/model.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace contract;
using namespace support;

/// Writes `#7` as the key of seed 7.
std::string with_keys(std::string script) {
  for (std::size_t at = script.find('#'); at != std::string::npos; at = script.find('#')) {
    std::size_t digits = 0;
    const std::uint64_t seed = std::stoull(script.substr(at + 1), &digits);
    script.replace(at, digits + 1, account_from(seed).hex());
  }
  return script;
}

/// Account 1 has credits, token 2, and the keys 1 and 2 (owner), 3 (full) and 4 (play, until the time 1000).
struct AccountKeys : testing::Test {
  AccountKeys() {
    EXPECT_TRUE(model.run(
        account_from(1),
        calls_from(
            with_keys("9*evolve 0; evolve infinite; grant #2 owner; grant #3 full; grant #4 play 1000"))));
  }

  [[nodiscard]] static Transaction by(std::uint64_t signer, const std::string& script) {
    Player player(1, Hash());
    player.use_key(signer);
    return player.draft(calls_from(with_keys(script)));
  }

  /// The contract's outcome, which must also be the model's.
  [[nodiscard]] std::string outcome(const Transaction& transaction, std::uint64_t time_ms = 1000) const {
    std::string given = outcome_of(transition(model, transaction, {model.size, time_ms}));
    EXPECT_EQ(given, outcome_of(Model(model).apply(transaction, time_ms))) << to_text(transaction);
    return given;
  }

  Model model{{.dim = 8, .spawn_cost = 3}};
};

TEST_F(AccountKeys, EachRoleMayDoWhatTheProtocolSays) {
  const std::string no_key = PublicKey().hex();
  const std::vector<std::tuple<std::uint64_t, std::string, std::string>> table = {
      {1, "grant #5 owner; grant #2 play; revoke #3; send_credits 1 #9", "ok"},
      {1, "grant #1 owner", "not_allowed@0"},
      {1, "revoke #1", "not_allowed@0"},
      {2, "revoke #1; grant #1 play; revoke #2", "not_allowed@2"},
      {2, "2*revoke #1", "unknown_key@1"},
      {1, "grant " + no_key + " full", "bad_key@0"},
      {3, "send_token 2 #9; send_credits 1 #9; evolve 0", "ok"},
      {3, "grant #5 play", "not_allowed@0"},
      {3, "grant #3 full", "not_allowed@0"},
      {3, "grant " + no_key + " full", "not_allowed@0"},
      {3, "revoke #4", "not_allowed@0"},
      {3, "revoke #9", "not_allowed@0"},
      {3, "revoke #3; send_credits 1 #9", "ok"},
      {3, "2*revoke #3", "unknown_key@1"},
      {4, "evolve 0; give_life 2 0 0; spawn B3/S23 1 2 3 4 5 6 7 8; claim #9; revoke #4", "ok"},
      {4, "send_token 99 #9", "not_allowed@0"},
      {4, "evolve 0; send_credits 0 #1", "not_allowed@1"},
      {4, "revoke #3", "not_allowed@0"},
      {5, "evolve 0", "bad_signer"},
  };
  for (const auto& [signer, script, expected] : table)
    EXPECT_EQ(outcome(by(signer, script)), expected) << signer << ": " << script;
}

TEST_F(AccountKeys, TheSignerIsCheckedBeforeTheNonceAndLastsThroughItsUntil) {
  Transaction late = by(4, "evolve 0");
  EXPECT_EQ(outcome(late, 1000), "ok");
  EXPECT_EQ(outcome(late, 1001), "bad_signer");
  late.nonce = 7;
  EXPECT_EQ(outcome(late, 1000), "bad_nonce");
  EXPECT_EQ(outcome(late, 1001), "bad_signer");
}

TEST_F(AccountKeys, TheFirstKeyCanLoseItsRoleOrItsPlace) {
  ASSERT_TRUE(model.run(account_from(1), calls_from(with_keys("grant #1 play")), account_from(2)));
  EXPECT_EQ(outcome(by(1, "evolve 0")), "ok");
  EXPECT_EQ(outcome(by(1, "send_credits 1 #9")), "not_allowed@0");
  ASSERT_TRUE(model.run(account_from(1), calls_from(with_keys("revoke #1"))));
  EXPECT_EQ(outcome(by(1, "evolve 0")), "bad_signer");
}

TEST_F(AccountKeys, TheSeventeenthIsRefusedEvenIfOthersHaveExpired) {
  std::string twelve_more;
  for (int seed = 10; seed < 22; ++seed) twelve_more += fmt::format("grant #{} play 1; ", seed);
  EXPECT_EQ(outcome(by(1, twelve_more + "grant #10 full")), "ok");
  EXPECT_EQ(outcome(by(1, twelve_more + "grant #22 full")), "too_many_keys@12");
  EXPECT_EQ(outcome(by(1, twelve_more + "grant " + PublicKey().hex() + " full")), "bad_key@12");
  EXPECT_EQ(outcome(by(1, twelve_more + "revoke #10; grant #22 full")), "ok");
}

TEST_F(AccountKeys, AClaimCoversEveryShiftOfOneStartForOneSenderSaltAndRule) {
  const std::string salt = Salt{{5}}.hex();
  const auto spawn = [&](const std::string& rest) { return "spawn_claimed " + salt + " " + rest; };
  const std::string glider = spawn("B3/S23 0 2 1 7 0 0 0 0");
  const std::string claim =
      "claim " + naive_claim(account_from(1), std::get<Spawn>(calls_from(glider)[0])).hex();
  EXPECT_EQ(outcome(by(1, glider)), "unknown_claim@0");
  EXPECT_EQ(transition(model, by(1, claim + "; " + glider), {7, 0}).value().events().at(0).claimed, 7U);

  ASSERT_TRUE(model.run(account_from(2), calls_from(claim)));
  const std::uint64_t first = model.size - 1;
  EXPECT_EQ(transition(model, by(4, claim + "; " + glider), {99, 0}).value().events().at(0).claimed, first);
  const std::string shifts =
      glider + "; " + spawn("B3/S23 128 131 0 0 0 0 0 1") + "; " + spawn("B3/S23 4 2 14 0 0 0 0 0");
  const std::vector<std::pair<std::string, std::string>> table = {
      {shifts, "ok"},
      {shifts + "; " + glider, "duplicate_game@3"},
      {shifts + "; " + spawn("B3/S23 2 1 7 0 0 0 0 0"), "insufficient_credits@3"},
      {spawn("B3/S23 0 2 4 7 0 0 0 0"), "unknown_claim@0"},
      {spawn("B36/S23 0 2 1 7 0 0 0 0"), "unknown_claim@0"},
      {edited(glider, salt, Salt().hex()), "unknown_claim@0"},
      {spawn("B3/S23 0 0 0 32 8 103 0 0"), "unknown_claim@0"},
      {spawn("B3/S23 0 2 1 7"), "bad_board@0"},
  };
  for (const auto& [script, expected] : table) EXPECT_EQ(outcome(by(1, script)), expected) << script;
  EXPECT_EQ(outcome(Player(2, Hash()).draft(calls_from(glider))), "unknown_claim@0");
}

TEST(LeastShift, IsTheLeastOfAllShifts) {
  for (const int dim : {8, 9, 32, 63, 64, 65, 130}) {
    std::mt19937_64 random(dim);
    for (const int cells : {0, 1, 3, 4 * dim, dim * dim}) {
      // A repeating board has many equal shifts.
      for (const int period : {dim, dim % 2 == 0 ? dim / 2 : 1}) {
        life::Board board(dim, dim);
        for (int i = 0; i < cells; ++i) {
          const auto y = static_cast<int>(random() % dim);
          for (auto x = static_cast<int>(random() % period); x < dim; x += period) board.set({x, y});
        }
        // The model takes long on a large board that is nearly empty.
        if (dim < 60 || (cells == 4 * dim && period > 1)) {
          ASSERT_TRUE(least_shift(board) == naive_least_shift(board)) << dim << " " << cells << " " << period;
        }
      }
    }
  }
}

TEST(Version2, IsUsedExactlyWhenTheTransactionNeedsIt) {
  const std::string zeros = Hash().hex();
  const auto outcome = [&](int version, const std::string& lines) {
    const std::string text = fmt::format("lifeledger/{} transaction\nledger {}\nsender {}\n{}\n", version,
                                         zeros, account_from(1).hex(), with_keys(lines));
    const ledger::SigningKey key = key_from(lines.starts_with("signer #2") ? 2 : 1);
    return outcome_of(verify_entry(text + "signature " + key.sign(text).hex() + "\ntime 5\n", Hash()));
  };
  EXPECT_EQ(outcome(1, "nonce 0\nevolve 0"), "ok");
  EXPECT_EQ(outcome(2, "nonce 0\nevolve 0"), "malformed");
  const std::string salted = "nonce 0\nspawn_claimed " + Salt().hex();
  for (const std::string& lines : std::vector<std::string>{
           "signer #2\nnonce 0\nexpires 9\nevolve 0", "nonce 0\ngrant #2 owner", "nonce 0\ngrant #2 play 0",
           "nonce 0\nevolve 0\nrevoke #2", "nonce 0\nclaim #2", salted + " B3/S23 1"}) {
    EXPECT_EQ(outcome(2, lines), "ok") << lines;
    EXPECT_EQ(outcome(1, lines), "malformed") << lines;
  }
  for (const std::string& lines : std::vector<std::string>{
           "signer #1\nnonce 0\nevolve 0", "nonce 0\nsigner #2\nevolve 0", "signer \nnonce 0\nevolve 0",
           "nonce 0\ngrant #2 owner 5", "nonce 0\ngrant #2 admin", "nonce 0\ngrant #2 full never",
           "nonce 0\ngrant #2", "nonce 0\nspawn_claimed B3/S23 1", salted + " B3/S23",
           edited(salted, "_claimed", "") + " B3/S23 1"}) {
    EXPECT_EQ(outcome(2, lines), "malformed") << lines;
  }
  EXPECT_EQ(outcome(2, "signer #3\nnonce 0\nevolve 0"), "bad_signature")
      << "the sender's signature will not do";
}

}  // namespace
