// `lifeledgerd --succeed` and `--read-only`.

#include "tests/cluster/world.hpp"

namespace rig {
namespace {

namespace fs = std::filesystem;
using support::at;
using support::Finished;
using support::Node;
using testing::HasSubstr;

using Succeed = World;

TEST_F(Succeed, TakesAnySourceAsItIsAndKeepsTheState) {
  const std::string state = at(ann.json("audit " + port.url()), "/state");
  const auto expect_successor = [&](const std::string& source, const std::string& name) {
    const Finished made = try_to_succeed(source, name);
    EXPECT_THAT(made.err, HasSubstr("replayed 4 of 4 entries"));
    const ledger::Json audited = ann.json("audit " + folder / name);
    EXPECT_EQ(at(audited, "/state") + at(audited, "/size") + at(audited, "/succession"), state + "54")
        << name;
  };
  ann.type("export " + port.url() + " copy");
  expect_successor(port.url(), "by-url");
  expect_successor(ann.path("copy"), "by-export");
  expect_successor(folder / "first", "while-running");
  const ledger::Checkpoint last = node->checkpoint();
  const std::string kept = "stopped/predecessor-" + node->key().id().hex() + ".checkpoint";
  node->stop();
  const auto before = contents_of(folder / "first");
  expect_successor(folder / "first", "stopped");
  EXPECT_EQ(contents_of(folder / "first"), before);
  EXPECT_EQ(support::read(folder / kept), last.note);
}

TEST_F(Succeed, AndReadOnlyLeaveAFolderOfRelease1AsItIs) {
  fs::copy(support::source_folder() / "tests/fixtures/release-1/data", folder / "old",
           fs::copy_options::recursive);
  const auto before = contents_of(folder / "old");
  const std::string state = at(ann.json("audit " + folder / "old"), "/state");
  serve("old", {"--read-only"});
  EXPECT_EQ(at(ann.json("audit " + port.url()), "/state"), state);
  EXPECT_EQ(node->json("/v1/entries")["entries"][0]["index"], 259);

  pass_on(folder / "old", "successor");
  EXPECT_EQ(at(ann.json("audit " + port.url()), "/state"), state);
  EXPECT_EQ(contents_of(folder / "old"), before);
}

TEST_F(Succeed, IsFollowedByFoldersOfRelease1) {
  const fs::path release_1 = support::source_folder() / "tests/fixtures/release-1";
  for (const char* name : {"replica", "restored"})
    fs::copy(release_1 / "replica", folder / name, fs::copy_options::recursive);
  key = at(ann.json("audit " + (release_1 / "export").string()), "/key");
  const std::string kept =
      "/predecessor-" + ledger::VerifierKey::parse(key).value().id().hex() + ".checkpoint";
  pass_on(release_1 / "export", "successor");

  const Node replica({"--follow", port.url(), "--key", key}, folder / "replica");
  EXPECT_EQ(replica.checkpoint().note, node->checkpoint().note);
  EXPECT_EQ(lifeledgerd({"--data", folder / "restored", "--restore", port.url(), "--key", key}).status, 0);
  EXPECT_EQ(at(ann.json("audit " + folder / "restored"), "/key"), key);
  for (const char* name : {"replica", "restored"})
    EXPECT_EQ(support::read(folder / name + kept), support::read(release_1 / "seen.checkpoint"));
}

TEST_F(Succeed, NamesAnUpToThatWorksWhereAKeySignedPastItsSuccessor) {
  support::Forge forge;
  support::play_randomly(forge, 3);
  support::Forge thief = forge;
  forge.succeed("example.org/other", 5);
  key = thief.signer().text();
  for (const char* junk : {"", "junk", "lifeledger/3 anything\n"}) {
    thief.entries = forge.entries;
    if (*junk != '\0') thief.entries.emplace_back(junk);
    thief.publish().write_to(folder / "site");
    EXPECT_THAT(try_to_succeed(folder / "site", "successor").err, HasSubstr("--up-to 3")) << junk;
  }
  EXPECT_EQ(try_to_succeed(folder / "site", "successor", {"--up-to", "3"}).status, 0);
}

TEST_F(Succeed, RefusesWithTheCauseAndLeavesNothing) {
  pass_on(port.url(), "second");
  pass_on(port.url(), "third");
  const auto expect_refusal = [&](const Flags& flags, int status, const char* words) {
    const Finished run = lifeledgerd(Flags{"--data", folder / "new", "--succeed", port.url()} + flags);
    EXPECT_EQ(run.status, status) << run.err;
    EXPECT_THAT(run.err, HasSubstr(words));
    EXPECT_FALSE(fs::exists(folder / "new")) << words;
  };
  const Flags sound{"--key", key, "--origin", "example.org/new"};
  expect_refusal({"--key", key}, 2, "--origin");
  expect_refusal({"--origin", "example.org/new"}, 2, "--key");
  expect_refusal({"--key", first_key, "--origin", "example.org/new"}, 1, "not signed by");
  expect_refusal({"--key", key, "--origin", "a b"}, 2, "without a space");
  expect_refusal({"--key", key, "--origin", "example.org/third"}, 2, "a new --origin");
  expect_refusal({"--key", key, "--origin", "example.org/second"}, 2, "a new --origin");
  expect_refusal(sound + Flags{"--log-key", folder / "first/log.key"}, 2, "needs a new one");
  expect_refusal(sound + Flags{"--log-key", folder / "second/log.key"}, 2, "needs a new one");
  expect_refusal(sound + Flags{"--up-to", "0"}, 2, "--up-to");
  expect_refusal(sound + Flags{"--up-to", "7"}, 2, "only 6 entries");
  expect_refusal(sound + Flags{"--dim", "8"}, 2, "--dim");

  const auto before = contents_of(folder / "second");
  EXPECT_THAT(try_to_succeed(folder / "second", "second").err, HasSubstr("holds a ledger already"));
  EXPECT_EQ(contents_of(folder / "second"), before);
}

TEST_F(Succeed, NeverSignsTwoSuccessorsWithOneKeyAndName) {
  const Flags keyed{"--log-key", folder / "successor.key"};
  ASSERT_EQ(try_to_succeed(port.url(), "successor", keyed).status, 0);
  fs::remove_all(folder / "successor");
  EXPECT_THAT(try_to_succeed(port.url(), "successor", keyed + Flags{"--up-to", "2"}).err,
              HasSubstr("would fork"));
  EXPECT_TRUE(fs::exists(folder / "successor.key"));
}

TEST_F(Succeed, CanLeaveAnEarlierSuccessionBehind) {
  pass_on(port.url(), "second");
  pass_on(port.url(), "other", {"--up-to", "1"});
  EXPECT_EQ(node->text("/succession"), "1\n");
  EXPECT_EQ(audit(folder / "other"), "ok");
}

TEST_F(Succeed, IsNothingUntilItIsAll) {
  support::Forge forge;
  support::play_randomly(forge, 300);
  forge.publish().write_to(folder / "site");
  key = forge.signer().text();
  std::atomic<bool> withholds = true;
  const support::ScriptedServer site([&](const support::Message& request) {
    const bool is_withheld = withholds && request.target().starts_with("/tile/entries/001");
    return is_withheld ? support::http_reply(503, "") : support::serve_file(folder / "site", request);
  });
  {
    const support::Process killed({support::program("lifeledgerd"), "--data", folder / "successor",
                                   "--succeed", site.url(), "--key", key, "--origin",
                                   "example.org/successor"});
    ASSERT_TRUE(support::eventually([&] { return fs::exists(folder / "successor/succeeding/ledger.db"); }));
  }
  EXPECT_FALSE(fs::exists(folder / "successor/ledger.db"));
  EXPECT_THAT(lifeledgerd({"--data", folder / "successor", "--listen", "127.0.0.1:0"}).err,
              HasSubstr("was cut off"));
  withholds = false;
  pass_on(site.url(), "successor");
  EXPECT_EQ(node->checkpoint().size, 301U);
}

using ReadOnly = World;

TEST_F(ReadOnly, ServesEverythingButWritesAndChangesNothing) {
  support::Player bo(2, *node);
  const auto made = bo.next(support::calls_from("evolve 0"));
  ASSERT_TRUE(node->submit(made));
  const std::string seal = support::await_seal(*node).text();
  node->stop();
  fs::remove(folder / "first/log.key");
  const auto before = contents_of(folder / "first");
  serve("first", {"--read-only", "--audit"});

  EXPECT_EQ(node->json("/healthz")["role"], "read_only");
  EXPECT_EQ(node->text("/seal"), seal);
  EXPECT_THAT(ann.type("account"), HasSubstr("proved"));
  ann.type("export " + port.url() + " copy");
  EXPECT_EQ(at(ann.json("audit copy"), "/sealed"), "5");

  const auto move = bo.sign(support::calls_from("evolve 0"));
  EXPECT_EQ(node->post("/v1/transactions", ledger::dump(ledger::to_json(move))).status, 403);
  EXPECT_EQ(node->post("/v1/seals", seal).status, 403);
  EXPECT_TRUE(node->submit(made).value().duplicate);
  const Node replica({"--follow", port.url()});
  EXPECT_EQ(support::outcome_of(replica.submit(move)), "read_only");

  node->stop();
  EXPECT_EQ(contents_of(folder / "first"), before);
  EXPECT_THAT(lifeledgerd({"--data", folder / "none", "--read-only"}).err, HasSubstr("no ledger.db"));
  EXPECT_FALSE(fs::exists(folder / "none"));
}

TEST_F(ReadOnly, ShowsTheLastCommitOfANodeThatWasKilled) {
  const ledger::Checkpoint last = node->checkpoint();
  node->kill();
  serve("first", {"--read-only"});
  EXPECT_EQ(node->checkpoint().note, last.note);
}

}  // namespace
}  // namespace rig
