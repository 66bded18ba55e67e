// What the terminal says of seals, at honest nodes and through proxies that lie.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "client/api/validator.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/proof_scripts.hpp"
#include "tests/support/sealing.hpp"

namespace {

using namespace support;
using ledger::Json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A sealed world, in which the user has 3 credits, 2 tokens and a game. Its validator signs when told to.
struct Sealed : testing::Test {
  Sealed() {
    write(user.path("ada.policy"), validators_policy({ada}, 1));
    player.play(node, calls_from("4*evolve 0; 2*evolve infinite; spawn B3/S23 1 2 3 4 5 6 7 8"));
    await_seal(node);
  }

  void require_validator() {
    node.restart({"--policy", user.path("ada.policy")});
    cosign();
  }

  void cosign() {
    const auto an_hour_ago = static_cast<std::uint64_t>(std::time(nullptr)) - 3600;
    ASSERT_TRUE(eventually([&] {
      const std::string next = await_next(node, node.checkpoint().size).text();
      return node.post("/v1/seals", ada.cosigned(next, an_hour_ago)).status == 200;
    }));
  }

  /// Passes everything on, with one change to the replies whose target holds `part`.
  [[nodiscard]] ScriptedServer liar(const std::string& part, const std::string& from,
                                    const std::string& to) const {
    return ScriptedServer(each_read([=, this](const Message& request) {
      const auto reply = node.get(request.target());
      const bool lies = mentions(request.target(), part) && mentions(reply.body, from);
      return http_reply(reply.status, lies ? edited(reply.body, from, to) : reply.body);
    }));
  }

  [[nodiscard]] ScriptedServer without_seals() const {
    return ScriptedServer([this](const Message& request) {
      return relay_editing_proofs(node.url(), request, [](Json& proofs) {
        proofs.update({{"seal", nullptr}, {"records", Json::array()}});
      });
    });
  }

  /// Both streams.
  [[nodiscard]] std::string says(const std::string& line, int status = 0) const {
    const Finished finished = run(User::command(line), user.launch());
    EXPECT_EQ(finished.status, status) << line << '\n' << finished.err;
    return finished.out + finished.err;
  }

  const Cosigner ada{"ada", 11};
  Node node{{"--dim", "8", "--spawn-cost", "1"}};
  const User user{node.url(), 1};
  Player player{1, node};
  const std::string account = player.account().hex();
};

constexpr std::array looks = {"account", "show", "show --game 1", "games"};

TEST_F(Sealed, ValidatorsCountOnlyUnderThePlayersOwnPolicy) {
  for (const char* look : looks)
    EXPECT_THAT(says(look),
                AllOf(HasSubstr("signed only by the operator, at size 2"), Not(HasSubstr("ago"))));
  EXPECT_THAT(says("account --policy ada.policy", 1), HasSubstr("DOES NOT MEET YOUR POLICY"));
  EXPECT_EQ(at(user.json("account", 1), "/seal/status"), "unproved");
  user.type("forget");

  require_validator();
  for (const char* look : looks)
    EXPECT_THAT(says(look),
                AllOf(HasSubstr("only by the operator and validators that it chose"), Not(HasSubstr("ago"))));
  EXPECT_EQ(at(user.json("account"), "/seal/signed_at"), "null");
  user.type("games --policy ada.policy");
  for (const char* look : looks)
    EXPECT_THAT(says(look), HasSubstr("by 1 of 1 validator, at size 2, 60 minutes ago"));
}

TEST_F(Sealed, WhatIsNewerThanTheSealIsCalledThat) {
  require_validator();
  player.play(node, calls_from("evolve infinite; evolve 1"));
  for (const char* look : looks) EXPECT_THAT(says(look), HasSubstr("ewer than the seal")) << look;
  EXPECT_EQ(at(user.json("show --game 0"), "/seal/status"), "proved");
  EXPECT_EQ(at(user.json("show --game 0 --generation 1"), "/seal/status"), "earlier");
  cosign();
  for (const char* look : looks) EXPECT_THAT(says(look), Not(HasSubstr("ewer than the seal"))) << look;
}

TEST_F(Sealed, AFalseBalanceGameOrProofIsCaught) {
  const std::array<std::string, 5> lies[] = {
      {"account", "/v1/accounts", R"("credits":3)", R"("credits":30)", "contradicts itself"},
      {"account", "/tokens?", R"("token":3)", R"("token":9)", "contradicts itself"},
      {"account", "/tokens?", R"("token":3)", R"("token":2)", "out of order"},
      {"account", "/tokens?", R"("tokens":[)", R"("tokens":[],"hidden":[)", "a list of 0 unused tokens"},
      {"account", "/proof", " 1 3 2 2 1\\n", " 1 30 2 2 1\\n", "false proof"},
      {"account", "/proof", "about account " + account, "about account " + std::string(64, '0'),
       "false proof"},
      {"games", "/v1/games", R"("generation":4)", R"("generation":40)", "contradicts itself"},
      {"games", "/v1/games?", account, std::string(64, '0'), "contradicts itself"},
      {"show --game 1", "/v1/games/1", R"("B3/S23")", R"("B36/S23")", "contradicts itself"},
  };
  for (const auto& [look, part, from, to, complaint] : lies) {
    const ScriptedServer proxy = liar(part, from, to);
    EXPECT_THAT(user.complaint(look + " --node " + proxy.url()), HasSubstr(complaint)) << to;
  }
}

TEST_F(Sealed, APolicyThatIsNotMetFailsEveryCheckAtAnyAddress) {
  const ScriptedServer moved([&](const Message& request) { return relay(node.url(), request); });
  const ScriptedServer sealless = without_seals();
  user.type("account --policy ada.policy", 1);
  const std::string nobodys = "games --owner " + key_from(9).public_key().hex();
  for (const std::string& url : {node.url(), moved.url(), sealless.url()}) {
    for (const std::string& check : std::vector<std::string>{"account", "show --json", "games", nobodys,
                                                             "statement --csv", "proof --game 0"})
      EXPECT_THAT(says(fmt::format("{} --node {}", check, url), 1),
                  testing::AnyOf(HasSubstr("policy"), HasSubstr("ada")));
  }

  // It is forgotten with the last address of its ledger.
  for (const std::string& url : {node.url(), sealless.url()})
    EXPECT_THAT(says("forget --node " + url), HasSubstr("Your policy stays"));
  user.type("account --node " + moved.url(), 1);
  user.type("forget --node " + moved.url());
  user.type("account");
}

TEST_F(Sealed, AnAnswerIsOnlyAsGoodAsTheWeakestOfItsSeals) {
  const std::string unvalidated = node.text("/seal");
  require_validator();
  // It leaves out the last token's proof, and gives it under the other seal when it is asked for.
  const ScriptedServer mixing([&](const Message& request) {
    return relay_editing_proofs(node.url(), request, [&](Json& proofs) {
      if (proofs["records"].size() == 1) proofs["seal"] = unvalidated;
      if (proofs["records"].size() == 3) proofs["records"].erase(2);
    });
  });
  EXPECT_THAT(says("account --policy ada.policy --node " + mixing.url(), 1),
              HasSubstr("DOES NOT MEET YOUR POLICY"));
}

TEST_F(Sealed, AMemberWhoseSealLagsIsNotAccused) {
  const std::string earlier = node.text("/v1/accounts/" + account + "/statement");
  player.play(node, calls_from("evolve 0"));
  await_seal(node);
  std::atomic<int> pages = 0;
  const ScriptedServer balancer(each_read([&](const Message& request) {
    return request.path().ends_with("/statement") && pages++ == 0 ? http_reply(200, earlier)
                                                                  : relay(node.url(), request);
  }));
  EXPECT_EQ(user.json("statement --node " + balancer.url())["entries"].size(), 2U);
}

TEST_F(Sealed, ANodeWithoutSealsIsOnlyTakenAtItsWord) {
  const ScriptedServer sealless = without_seals();
  for (const char* look : looks)
    EXPECT_THAT(says(fmt::format("{} --node {}", look, sealless.url())), HasSubstr("this node has no seal"));
  EXPECT_THAT(user.complaint("proof --token 2 --node " + sealless.url(), 2), HasSubstr("has no seal"));
}

TEST_F(Sealed, ProofsOfPresenceAndAbsenceAreCheckedOffline) {
  const std::string verify = "verify saved.proof --key " + node.genesis().key.text();
  const std::pair<std::string, std::string> cases[] = {
      {"--token 99", "null"}, {"--game 7", "null"}, {"--token 2", "token 2 " + account + " unused"}};
  for (const auto& [flag, record] : cases) {
    const Json got = user.json("proof " + flag);
    write(user.path("saved.proof"), at(got, "/proof"));
    EXPECT_EQ(at(got, "/record"), record);
    EXPECT_EQ(at(user.json(verify), "/record"), record);
    EXPECT_EQ(at(user.json(verify), "/about"), flag.substr(2));
  }
  const std::string proof = read(user.path("saved.proof"));
  std::string as_mailed = "\xef\xbb\xbf";
  for (const char c : proof) as_mailed += c == '\n' ? "\r\n" : std::string(1, c);
  write(user.path("saved.proof"), as_mailed);
  user.type(verify);
  EXPECT_EQ(at(user.json(verify + " --policy ada.policy", 1), "/validated"), "true");
  user.type("proof --token 2 --policy ada.policy", 1);
  for (const auto& [from, to] : {std::pair{" unused", " used"}, {"about token 2", "about token 02"}}) {
    write(user.path("saved.proof"), edited(proof, from, to));
    EXPECT_EQ(at(user.json(verify, 1), "/ok"), "false");
  }
}

TEST_F(Sealed, AStatementRunsToTheProvedRecord) {
  Player friendly(2, node);
  friendly.play(node, calls_from("5*evolve 0; evolve infinite"));
  friendly.play(node, calls_from("send_credits 4 " + account + "; send_token 4 " + account));
  player.play(node, calls_from("expect 1 0"));
  player.play(node, calls_from("give_life 4 0 0; send_credits 2 " + friendly.account().hex()));
  await_seal(node);

  std::string numbers;
  for (const std::string csv = user.type("statement --csv");
       const std::string_view row : ledger::split(csv, '\n')) {
    const std::vector<std::string_view> cells = ledger::split(row, ',');
    for (std::size_t i = 0; i < 7 && i < cells.size(); ++i)
      numbers += i == 1 ? "" : std::string(cells[i]) + ' ';
  }
  EXPECT_EQ(numbers,
            "entry credits_change tokens_change credits tokens unused_tokens "
            "1 3 2 3 2 2 3 4 1 7 3 3 5 -2 0 5 3 2  ");
  EXPECT_THAT(user.type("statement " + account),
              AllOf(HasSubstr("received 4 credits, token 4 from "), HasSubstr("It ends on 5 credits")));
  EXPECT_EQ(at(user.json("statement " + std::string(64, '0')), "/entries"), "[]");

  const ScriptedServer generous = liar("/statement", R"("credits":7)", R"("credits":8)");
  EXPECT_THAT(user.complaint("statement --node " + generous.url()),
              HasSubstr("after entry 3 does not follow"));
  const ScriptedServer forgetful(each_read([&](const Message& request) {
    if (!request.path().ends_with("/statement")) return relay(node.url(), request);
    Json page = node.json(request.target());
    page["entries"].erase(1);
    return http_reply(200, page.dump());
  }));
  EXPECT_THAT(user.complaint("statement --node " + forgetful.url()), HasSubstr("false statement"));
}

TEST_F(Sealed, ANightlyAuditNeedsNoFirstCommand) {
  const std::string audit = "audit " + node.url();
  EXPECT_THAT(user.complaint(audit + " --since seen", 2), HasSubstr("seen"));
  EXPECT_THAT(user.complaint(audit + " --since seen --save other", 2), HasSubstr("seen"));
  for (const char* replayed : {"2", "1"}) {
    const Json night = user.json(audit + " --state nightly/state --since seen --save ./seen");
    EXPECT_EQ(at(night, "/replayed"), replayed);
    EXPECT_EQ(at(night, "/state"), await_seal(node).state_root.hex());
    player.play(node, calls_from("evolve 0"));
  }
  EXPECT_EQ(at(user.json("audit " + node.data() + " --state nightly/state"), "/replayed"), "1");
}

TEST_F(Sealed, AValidatorSignsAgainOnlyWhileTheWorldIsQuiet) {
  require_validator();
  ASSERT_TRUE(ada.secret.save_new(user.path("ada.key")));
  client::Validator validator({.url = node.url(),
                               .name = ada.key.name,
                               .key_file = user.path("ada.key"),
                               .audit = {.key = node.genesis().key, .state = user.path("kept")},
                               .refresh = {}});
  const std::string old = node.text("/seal");
  EXPECT_EQ(validator.step().value().outcome, client::Validator::Round::Outcome::taken);
  EXPECT_THAT(says("account --policy ada.policy"), HasSubstr(" s ago"));

  player.play(node, calls_from("evolve 0"));
  const ScriptedServer stalling([&](const Message& request) {
    return request.target() == "/v1/seals/next" ? http_reply(200, old) : relay(node.url(), request);
  });
  const std::string line =
      fmt::format("validate {} --key {} --state other --name {} --sign-key ada.key --once", stalling.url(),
                  node.genesis().key.text(), ada.key.name);
  const std::string fresh = node.text("/seal");
  user.type(line);
  EXPECT_EQ(node.text("/seal"), fresh);
}

#if LIFELEDGER_WEB
TEST(SecondImplementation, AgreesOnTheVectorsAndOnARandomLedger) {
  const auto replay = [](const std::string& folder) {
    return run({"node", source_folder() / "docs/examples/replay.mjs", folder});
  };
  const TempFolder random;
  Forge forge({.dim = 11, .spawn_cost = 2});
  const std::uint64_t seed = std::random_device()();
  play_randomly(forge, 400, seed);
  forge.succeed("example.org/second", 11);
  forge.succeed("example.org/third", 12);
  Player newcomer = forge.player(99);
  forge.play(newcomer, calls_from("evolve infinite"));
  forge.publish().write_to(random.path());

  const std::filesystem::path vectors = source_folder() / "tests/vectors";
  for (const std::string folder :
       {vectors / "honest", vectors / "honest-dim-70", vectors / "succeeded", random.path()}) {
    const Json audited = User("").json("audit " + folder);
    EXPECT_EQ(replay(folder).out, fmt::format("size {}\nlog {}\nstate {}\n", at(audited, "/size"),
                                              at(audited, "/root"), at(audited, "/state")))
        << "seed " << seed;
  }
  for (const char* name : {"forged-signature", "token-used-twice", "other-rule"}) {
    const Json verdict = User("").json("audit " + (vectors / name).string(), 1);
    EXPECT_EQ(replay(vectors / name).err, fmt::format("entry 4: {}\n", at(verdict, "/reason")));
  }
  forge.succeed("example.org/second", 13);
  forge.publish().write_to(random.path());
  EXPECT_EQ(replay(random.path()).err, "entry 403: bad_succession\n");
}
#endif

}  // namespace
