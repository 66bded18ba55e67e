// What the terminal says before it sends credits or a token.

#include "tests/e2e/user.hpp"

namespace {

using namespace support;

struct Transfers : testing::Test {
  Transfers() {
    user.type("evolve --game 0 --times 9");
    user.type("evolve --times 2");
    user.type("give-life 0 0 --token 2");
    Player(2, node).play(node, calls_from("evolve 0"));
    while (ledger::has_prime_order(typo)) ++typo.bytes.back();
  }

  /// As a person would, at a real terminal, who has the answer ready.
  [[nodiscard]] Finished at_a_terminal(const std::string& line, const std::string& answer) const {
    return run({"script", "--quiet", "--return", "--command", "lifeledger " + line, "/dev/null"},
               user.launch(answer));
  }

  [[nodiscard]] std::string credits_of(const std::string& account) const {
    return at(node.json("/v1/accounts/" + account), "/credits");
  }

  Node node;
  User user{node.url(), 1};
  std::string known = key_from(2).public_key().hex();
  std::string unseen = key_from(3).public_key().hex();
  ledger::Account typo = key_from(2).public_key();
};

TEST_F(Transfers, AnAccountThatNoWalletCanHaveGetsNothingUnlessForced) {
  const std::string pay = "send-credits 1 " + typo.hex();
  const std::string offline = " --sign-only --nonce 3 --ledger " + node.genesis().id().hex();
  write(user.path("signed.json"), user.type(pay + offline + " --yes"));
  const std::uint64_t size = node.checkpoint().size;
  for (const std::string& line : {pay, "send-token 3 " + typo.hex(), pay + " --json", pay + " --dry-run",
                                  pay + offline, std::string("submit signed.json")})
    EXPECT_PRED2(mentions, user.complaint(line), "give --yes") << line;
  EXPECT_EQ(at_a_terminal(pay, "y\n").status, 1);
  EXPECT_EQ(node.checkpoint().size, size);

  for (const std::string& line : {std::string("submit signed.json"), pay})
    EXPECT_PRED2(mentions, user.complaint(line + " --yes", 0), "can never be used");
  EXPECT_EQ(credits_of(typo.hex()), "2");
}

TEST_F(Transfers, AScriptIsWarnedAndGoesOn) {
  EXPECT_PRED2(mentions, user.complaint("send-credits 1 " + unseen, 0),
               "has never seen the account " + unseen);
  EXPECT_PRED2(mentions, user.complaint("send-token 2 " + known, 0), "token 2 has been used");
  for (const std::string& plain : {"send-credits 1 " + unseen, "send-token 3 " + known})
    EXPECT_EQ(user.complaint(plain, 0), "");
  EXPECT_EQ(credits_of(unseen), "2");
  EXPECT_PRED2(mentions, user.complaint("send-token 99 " + known), "unknown_token");
}

TEST_F(Transfers, APersonIsAskedFirst) {
  for (const std::string& line : {"send-credits 1 " + unseen, "send-token 2 " + known}) {
    const std::uint64_t size = node.checkpoint().size;
    for (const char* no : {"\n", "n\n"}) {
      const Finished declined = at_a_terminal(line, no);
      EXPECT_EQ(declined.status, 1);
      EXPECT_PRED2(mentions, declined.out, "Send it all the same? [y/N]");
    }
    EXPECT_EQ(node.checkpoint().size, size);
    EXPECT_EQ(at_a_terminal(line, "yes\n").status, 0);
    EXPECT_EQ(node.checkpoint().size, size + 1);
  }
}

TEST_F(Transfers, NobodyIsAskedWhoHasSaidYesOrHasNoDoubtToSettle) {
  for (const std::string& words :
       {known, unseen + " --dry-run", unseen + " --yes", key_from(4).public_key().hex() + " --json"}) {
    const Finished sent = at_a_terminal("send-credits 1 " + words, "n\n");
    EXPECT_EQ(sent.status, 0) << sent.out;
    EXPECT_FALSE(mentions(sent.out, "[y/N]")) << words;
  }
}

}  // namespace
