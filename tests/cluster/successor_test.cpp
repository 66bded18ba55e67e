// Everything reads a ledger that was succeeded, twice.

#include "tests/cluster/world.hpp"

namespace rig {
namespace {

using support::at;
using support::Node;
using support::User;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Successor : World {
  /// Entries 4 and 6 are the successions, and 5 and 7 are moves.
  void succeed_twice() {
    for (const char* name : {"second", "third"}) {
      pass_on(port.url(), name);
      ann.type("evolve --key " + key);
    }
  }

  [[nodiscard]] std::string validate(const char* state) const {
    return "validate " + port.url() + " --once --name v --state " + state + " --key " + key;
  }

  /// The flags of a node whose one validator is hers.
  [[nodiscard]] Flags validated_by_ann(const char* state) const {
    support::await_seal(*node);  // Otherwise the validator may stop at an earlier seal.
    const std::string said = support::run(User::command(validate(state)), ann.launch()).out;
    support::write(folder / "policy",
                   said.substr(0, said.find('\n')) + "\ngroup validators all v\nquorum validators\n");
    return {"--policy", folder / "policy"};
  }
};

TEST_F(Successor, IsPassedOverByListsAndTheEventStream) {
  EXPECT_EQ(node->get("/succession").status, 404);
  succeed_twice();
  EXPECT_EQ(node->text("/succession"), "6\n");
  const ledger::Json entry = node->json("/v1/entries/6");
  EXPECT_EQ(entry.size(), 2U);
  EXPECT_EQ(contract::sha256({at(entry, "/text")}), node->ledger_id());

  std::vector<std::string> listed;
  for (std::string cursor = "99"; cursor != "null";) {
    const ledger::Json page = node->json("/v1/entries?limit=1&cursor=" + cursor);
    listed.push_back(at(page, "/entries/0/index"));
    cursor = at(page, "/next");
  }
  EXPECT_THAT(listed, ElementsAre("7", "5", "3", "2", "1"));
  EXPECT_EQ(ann.json("log --mine")["entries"].size(), 5U);

  support::Socket viewer(port.number());
  ASSERT_TRUE(viewer.send("GET /v1/events?after=3 HTTP/1.1\r\nHost: a\r\n\r\n"));
  const std::string streamed = viewer.read_through("id: 7\n");
  EXPECT_THAT(streamed, AllOf(HasSubstr("id: 5\n"), Not(HasSubstr("id: 4")), Not(HasSubstr("id: 6"))));
}

TEST_F(Successor, ProvesItsPastAndItsStateAndTakesNoOldMove) {
  ann.type("proof --output old.proof --token 2");
  const auto stale = support::Player(2, *node).sign(support::calls_from("evolve 0"));
  succeed_twice();
  EXPECT_EQ(support::outcome_of(node->submit(stale)), "wrong_ledger");
  ann.type("verify old.proof --key " + first_key);

  ann.type("export " + port.url() + " copy");
  for (const std::string entry : {"0", "1", "4", "6", "7", "2 --from copy", "6 --from copy"}) {
    ann.type("proof --output entry.tlog-proof " + entry);
    ann.type("verify entry.tlog-proof --key " + key);
    ann.type("verify entry.tlog-proof --key " + first_key, 1);
  }
  EXPECT_EQ(support::await_seal(*node).ledger_id, node->ledger_id());
  EXPECT_EQ(at(ann.json("account"), "/tokens"), "3");
  ann.type("statement");
  ann.type("show --generation 2");

  const User newcomer(port.url(), 3);
  EXPECT_THAT(newcomer.complaint("evolve", 0), HasSubstr("It is a successor"));
}

TEST_F(Successor, IsRestoredAndRebuilt) {
  ann.type("export " + port.url() + " old");
  ASSERT_EQ(lifeledgerd({"--data", folder / "behind", "--restore", ann.path("old")}).status, 0);
  succeed_twice();
  ann.type("export " + port.url() + " copy");
  const ledger::Checkpoint last = node->checkpoint();

  const Flags catch_up{"--data", folder / "behind", "--restore", ann.path("copy")};
  EXPECT_THAT(lifeledgerd(catch_up).err, HasSubstr(key));
  EXPECT_EQ(lifeledgerd(catch_up + Flags{"--key", key}).status, 0);
  EXPECT_EQ(lifeledgerd({"--data", folder / "new", "--restore", ann.path("copy")}).status, 0);
  support::tamper(folder / "new", "DROP INDEX successions; DELETE FROM tokens");
  EXPECT_EQ(lifeledgerd({"--data", folder / "new", "--rebuild"}).status, 0);
  for (const char* name : {"behind", "new"}) {
    EXPECT_EQ(audit(folder / name), "ok");
    serve(name, {"--log-key", folder / "third/log.key"});
    EXPECT_EQ(node->checkpoint().note, last.note);
  }
  ann.type("evolve");
}

TEST_F(Successor, IsFollowedByAReplicaOnlyOnItsKey) {
  Node replica({"--follow", port.url()});
  ASSERT_EQ(support::await_seal(replica).head.size, 4U);
  succeed_twice();
  EXPECT_TRUE(logs(replica.process(), key));
  EXPECT_EQ(replica.checkpoint().size, 4U);

  replica.restart({"--follow", port.url(), "--key", key});
  const Node keyless({"--follow", replica.url()});
  User(keyless.url(), 2).type("evolve");
  for (const Node* copy : {&std::as_const(replica), &keyless}) {
    EXPECT_TRUE(reaches(*copy, node->checkpoint()));
    EXPECT_EQ(support::await_seal(*copy).ledger_id, node->ledger_id());
  }
  replica.restart({"--follow", port.url()});
  EXPECT_EQ(replica.key().text(), key);
  EXPECT_EQ(audit(replica.data()), "ok");
}

TEST_F(Successor, NeedsNewFoldersOfThoseWhoHoldWhatItLeftBehind) {
  Node replica({"--follow", port.url()});
  replica.stop();
  serve("first", validated_by_ann("validator"));
  ann.type(validate("validator"));
  pass_on(port.url(), "successor", {"--up-to", "2"});

  const auto refused = lifeledgerd(
      {"--data", replica.data(), "--listen", "127.0.0.1:0", "--follow", port.url(), "--key", key});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("does not extend the 4 entries"), HasSubstr("new data folder")));
  EXPECT_EQ(at(ann.json("audit " + replica.data()), "/key"), first_key);
  EXPECT_THAT(ann.type(validate("validator"), 1), AllOf(HasSubstr("diverged"), HasSubstr("new folder")));
}

TEST_F(Successor, InheritsNoPolicyAndIsValidatedOnItsKey) {
  const Flags policy = validated_by_ann("validator");
  serve("first", policy);
  ann.type(validate("validator"));
  ann.type("account --policy " + folder / "policy");
  const std::string with_old_key = validate("validator");

  pass_on(folder / "first", "second");
  EXPECT_EQ(node->get("/policy").status, 404);
  EXPECT_THAT(ann.complaint("account --key " + key, 0), HasSubstr("inherits no policy"));
  pass_on(port.url(), "third");
  serve("third", policy);
  EXPECT_THAT(ann.complaint(with_old_key, 2), HasSubstr(key));
  const ledger::Json signed_now = ann.json(validate("validator"));
  EXPECT_EQ(at(signed_now, "/replayed") + at(signed_now, "/ledger"), "2" + node->ledger_id().hex());
  support::await_seal(*node);
  EXPECT_EQ(at(ann.json("proof --token 2 --policy " + folder / "policy" + " --key " + key), "/validated"),
            "true");
}

TEST_F(Successor, IsMetByAPlayerWhoMissedOneAndNotOnAnotherKey) {
  const User bo(port.url(), 2);
  bo.type("account");
  succeed_twice();
  const std::string wrong = support::Forge().signer().text();
  EXPECT_THAT(bo.complaint("account --key " + wrong), HasSubstr("NOT this successor's"));
  EXPECT_THAT(bo.complaint("account --key " + first_key),
              AllOf(HasSubstr("extends all"), HasSubstr("another succession")));
  bo.type("evolve --key " + key);

  serve("unrelated");
  EXPECT_THAT(bo.complaint("account --key " + key), HasSubstr("pinned with another key"));
}

TEST_F(Successor, LeavesAMoveWhoseReplyWasLostInDoubtAndNotRefused) {
  std::atomic<bool> swallowed = false;
  std::atomic<bool> passed_on = false;
  const support::ScriptedServer proxy([&](const support::Message& request) {
    if (swallowed && !passed_on) return support::http_reply(503, "");
    const std::string reply = support::relay(port.url(), request);
    return request.path() == "/v1/transactions" && !swallowed.exchange(true) ? "" : reply;
  });
  const User bo(proxy.url(), 2);
  support::Process move(User::command("evolve --game 0"), bo.launch());
  ASSERT_TRUE(support::eventually([&] { return swallowed.load(); }));
  pass_on(port.url(), "successor");
  passed_on = true;

  EXPECT_THAT(move.wait().err, HasSubstr("may or may not have been made"));
  EXPECT_EQ(at(bo.json("account --key " + key), "/credits"), "1");
}

TEST_F(Successor, GrowsIntoAClusterWhoseOtherMembersStartEmpty) {
  succeed_twice();
  const ledger::Checkpoint last = node->checkpoint();
  node->stop();
  Etcd etcd(1);
  etcd.start();
  Cluster cluster(etcd, ledger::SigningKey::load(folder / "third/log.key"));
  ASSERT_EQ(lifeledgerd({"--data", cluster.data(0), "--restore", folder / "third"}).status, 0);
  cluster.more_flags = {"--confirm-newest", "8"};
  cluster.start();

  EXPECT_EQ(cluster[2].checkpoint().note, last.note);
  const std::size_t leader = cluster.sequencer();
  cluster[leader].kill();
  const Node& survivor = cluster[(leader + 1) % Cluster::size];
  EXPECT_EQ(insist(survivor, support::Player(2, survivor).sign(support::calls_from("evolve 0"))).index, 8U);
  EXPECT_EQ(support::await_seal(survivor).ledger_id, survivor.ledger_id());
  EXPECT_EQ(at(ann.json("audit " + survivor.data()), "/key"), key);
}

}  // namespace
}  // namespace rig
