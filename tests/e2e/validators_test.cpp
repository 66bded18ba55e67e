// `lifeledger validate`, from the first command to a proof that is checked offline.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <regex>
#include <set>

#include "tests/e2e/user.hpp"
#include "tests/support/sealing.hpp"

namespace {

using namespace support;
using ledger::Json;
using testing::HasSubstr;
namespace fs = std::filesystem;

TEST(Validators, TwoOfThreeSealAWorldWhoseProofsOutliveIt) {
  const TempFolder folder;
  Process world({source_folder() / "tools/validators.sh", fs::path(program("lifeledger")).parent_path(),
                 folder.path(), "127.0.0.1:0"});
  ASSERT_TRUE(eventually([&] { return mentions(world.out(), "Kill one validator"); })) << world.err();
  const std::string said = world.out();
  std::smatch found;
  ASSERT_TRUE(
      std::regex_search(said, found, std::regex(R"(at (\S+) .*\n.* is (\S+)\n.* processes (\d+) (\d+) )")));
  const User user(found[1], 1);
  const std::string account = key_from(1).public_key().hex();
  const std::string policy = " --policy " + folder / "policy";
  const auto comes_to_say = [&](const std::string& words) {
    return eventually([&] { return mentions(user.type("account" + policy), words); });
  };

  user.type("evolve --game 0 --times 3");
  EXPECT_TRUE(comes_to_say("proved by 3 of 3 validators, at size 2, "));
  ASSERT_EQ(kill(std::stoi(found[3]), SIGKILL), 0);
  user.type("evolve --game 0");
  EXPECT_TRUE(comes_to_say("proved by 2 of 3 validators, at size 3, "));
  ASSERT_EQ(kill(std::stoi(found[4]), SIGKILL), 0);
  user.type("evolve --game 0");
  EXPECT_TRUE(eventually([&] { return mentions(read(folder / "node.log"), "validator-2 is down"); }));
  EXPECT_THAT(user.type("account"),
              HasSubstr("newer than the seal, which was signed by 2 of 3 validators, at size 3"));

  user.type("proof --output balance.proof --account " + account + policy);
  user.type("proof 2 --output move.tlog-proof" + policy);
  user.type("export " + found[1].str() + " copy");
  world.signal(SIGTERM);
  EXPECT_EQ(world.wait().status, 0);

  const std::string key = " --key " + found[2].str();
  const Json proved = user.json("verify balance.proof" + key + policy);
  EXPECT_EQ(at(proved, "/record"), "account " + account + " 2 4 0 0 0");
  EXPECT_EQ(at(proved, "/size") + at(proved, "/validated"), "3true");
  EXPECT_GT(proved["signed_at"], 1'700'000'000);
  user.type("verify move.tlog-proof" + key + policy);
  EXPECT_EQ(read(user.path("copy/policy")), read(folder / "policy"));
  EXPECT_EQ(at(user.json("audit copy" + key), "/sealed"), "3");

  write(user.path("all.policy"), edited(read(folder / "policy"), "validators 2", "validators all"));
  for (const char* file : {"balance.proof", "move.tlog-proof"})
    EXPECT_THAT(user.type(fmt::format("verify {}{} --policy all.policy", file, key), 1), HasSubstr("lacks"));
  const Json unchecked = user.json("verify balance.proof" + key);
  EXPECT_EQ(at(unchecked, "/validated") + at(unchecked, "/signed_at"), "falsenull");
}

/// An operator who offers what it likes, as static files and one route.
struct Offers : testing::Test {
  Offers() { play_randomly(forge, 5); }

  void offer(const Forge& history, const ledger::Seal& seal) {
    const std::lock_guard lock(mutex);
    history.publish().write_to(site.path());
    write(site / "seal", seal.text());
  }

  [[nodiscard]] std::set<ledger::Hash> signed_states() {
    const std::lock_guard lock(mutex);
    return states;
  }

  Forge forge{{.dim = 8}};
  const TempFolder site;
  std::mutex mutex;
  std::set<ledger::Hash> states;
  std::atomic<int> status_of_posts = 200;
  std::atomic<bool> drops_first_requests = false;
  std::set<std::string> asked;
  const ScriptedServer server{[this](Message request) {
    const std::lock_guard lock(mutex);
    if (request.method() == "POST") {
      states.insert(ledger::Seal::parse(request.body).value().state_root);
      return http_reply(status_of_posts, "{}");
    }
    if (drops_first_requests && request.target().starts_with("/tile/") &&
        asked.insert(request.target()).second)
      return http_reply(502, "");
    if (request.target() == "/v1/seals/next") request.head = "GET /seal HTTP/1.1";
    return serve_file(site.path(), request);
  }};
  const User user{server.url()};
  const std::string validate = fmt::format("validate {} --key {} --state kept --name v.test/1", server.url(),
                                           forge.genesis.key.text());
};

TEST_F(Offers, AFalseStateGetsNoSignatureAndAnAuditNamesIt) {
  Model richer = forge.model;
  richer.balances[key_from(1).public_key()] += 100;
  offer(forge, seal_of(forge, naive_state_root(richer)));
  const Json verdict = user.json(validate, 1);
  EXPECT_EQ(at(verdict, "/verdict"), "bad_seal");
  EXPECT_THAT(at(verdict, "/evidence"), testing::StartsWith("kept/"));
  EXPECT_THAT(signed_states(), testing::IsEmpty());
  EXPECT_EQ(at(user.json("audit " + server.url(), 1), "/verdict"), "bad_seal");

  offer(forge, seal_of(forge));
  user.type("audit " + server.url());
  EXPECT_THAT(user.type("audit " + server.url() + " --seal " + at(verdict, "/evidence"), 1),
              HasSubstr("bad_seal"));
}

TEST_F(Offers, AForkOrAnIllegalEntryGetsNoSignature) {
  const Forge early = forge;
  Forge forked = forge;
  play_randomly(forge, 8);
  play_randomly(forked, 9, 2);
  offer(forge, seal_of(forge));
  EXPECT_THAT(user.type(validate + " --once"), testing::StartsWith("witness v.test/1 v.test/1+"));

  offer(forked, seal_of(forked));
  const Json fork = user.json(validate + " --once", 1);
  EXPECT_THAT(user.type("verify " + at(fork, "/evidence") + " --key " + forge.genesis.key.text()),
              HasSubstr("PROVES MISBEHAVIOUR: fork"));
  offer(forge, seal_of(early));
  EXPECT_THAT(user.complaint(validate + " --once", 2), HasSubstr("this validator has reached 8"));

  const ledger::Seal honest = seal_of(forge);
  forge.append(forge.player(1).sign(calls_from("evolve 0")));
  offer(forge, honest);
  const Json resumed = user.json(validate + " --once");
  EXPECT_EQ(at(resumed, "/size") + " " + at(resumed, "/replayed"), "8 0");
  offer(forge, seal_of(forge));
  EXPECT_EQ(at(user.json(validate + " --once", 1), "/index"), "8");
  EXPECT_THAT(signed_states(), testing::ElementsAre(honest.state_root));
}

TEST_F(Offers, AnOldCopyOfTheFolderSignsNoSecondHistoryAndRunsBesideNoOther) {
  Launch machine = user.launch();
  machine.environment.push_back("XDG_STATE_HOME=" + user.path("state"));
  const std::string from_copy = edited(validate, "kept", "copy") + " --once --json";
  offer(forge, seal_of(forge));
  ASSERT_EQ(run(User::command(validate + " --once"), machine).status, 0);
  fs::copy(user.path("kept"), user.path("copy"));

  Forge forked = forge;
  play_randomly(forge, 8);
  play_randomly(forked, 9, 2);
  offer(forge, seal_of(forge));
  {
    const Process validator(User::command(validate), machine);
    ASSERT_TRUE(eventually([&] { return signed_states().size() == 2; })) << validator.err();
    EXPECT_THAT(run(User::command(from_copy), machine).err, HasSubstr("another validator is running"));
  }
  offer(forked, seal_of(forked));
  EXPECT_THAT(run(User::command(from_copy), machine).out, HasSubstr(R"("verdict":"fork")"));
  offer(forge, seal_of(forge));
  EXPECT_EQ(run(User::command(from_copy), machine).status, 0);
  EXPECT_EQ(signed_states().size(), 2U);
}

TEST_F(Offers, ATimeThatRunsBackIsReportedAndSigned) {
  offer(forge, seal_of(forge));
  user.type(validate + " --once");
  forge.time_ms -= 3'600'000;
  play_randomly(forge, 6);
  offer(forge, seal_of(forge));
  for (const std::string& line : {validate + " --once", "audit " + server.url()}) {
    const Finished finished = run(User::command(line + " --json"), user.launch());
    EXPECT_EQ(finished.status, 0);
    EXPECT_THAT(finished.err, HasSubstr("The time runs back at entry 5"));
    EXPECT_EQ(at(Json::parse(finished.out), "/time_reversals/0/index"), "5");
  }
}

TEST_F(Offers, OnceIsStatusTwoUnlessTheSignaturesAreTaken) {
  forge.publish().write_to(site.path());
  EXPECT_THAT(user.complaint(validate + " --once", 2), HasSubstr("offers no seal"));
  offer(forge, seal_of(forge));
  status_of_posts = 403;
  EXPECT_THAT(user.complaint(validate + " --once", 2), HasSubstr("403"));
  EXPECT_THAT(user.complaint(edited(validate, "v.test/1", "a+b"), 2), HasSubstr("--name is"));
  EXPECT_EQ(fs::status(user.path("kept/validator.key")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Offers, AFailedRequestDoesNotCostTheReplay) {
  play_randomly(forge, 300);
  offer(forge, seal_of(forge));
  drops_first_requests = true;
  EXPECT_EQ(at(user.json(validate + " --once"), "/replayed"), "300");
}

// The worst moment to die is when the signature has just left.
TEST_F(Offers, AKilledValidatorSignsNoSecondHistory) {
  for (int round = 0; round < 10; ++round) {
    Forge rival = forge;
    play_randomly(forge, forge.entries.size() + 3, 1);
    play_randomly(rival, rival.entries.size() + 3, 2);
    offer(forge, seal_of(forge));
    {
      const Process validator(User::command(validate), user.launch());
      const ledger::Hash state = naive_state_root(forge.model);
      ASSERT_TRUE(eventually([&] { return signed_states().contains(state); })) << validator.err();
    }
    offer(rival, seal_of(rival));
    EXPECT_EQ(at(user.json(validate + " --once", 1), "/verdict"), "fork");
  }
  EXPECT_EQ(signed_states().size(), 10U);
}

}  // namespace
