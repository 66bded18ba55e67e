// Each case under "Disaster recovery" in docs/operating.md, played through with the real programs.

#include "tests/cluster/world.hpp"

namespace rig {
namespace {

namespace fs = std::filesystem;
using support::at;
using support::Node;
using support::User;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct BadDays : World {
  /// She is stopped, is told why, follows, and plays on. Gives what she was told.
  std::string ann_follows(const std::string& credits) {
    const std::string told = ann.complaint("evolve --game 0");
    EXPECT_THAT(told,
                AllOf(HasSubstr(key), HasSubstr("Anyone can make a successor"), HasSubstr("second channel")));
    EXPECT_EQ(ann.complaint("evolve --game 0"), told);
    EXPECT_EQ(at(ann.json("account --key " + key), "/credits"), credits);
    ann.type("evolve --game 0");
    EXPECT_EQ(at(ann.json("audit " + port.url() + " --key " + key), "/ledger"), node->ledger_id().hex());
    return told;
  }

  const std::string extends = "extends all that was seen";
};

TEST_F(BadDays, TheKeyIsLost) {
  ann.type("proof 2 --output old.tlog-proof");
  node->stop();
  fs::remove(folder / "first/log.key");
  EXPECT_THAT(lifeledgerd({"--data", folder / "first", "--listen", "127.0.0.1:0"}).err,
              AllOf(HasSubstr("--read-only"), HasSubstr("--succeed")));

  serve("first", {"--read-only"});
  EXPECT_THAT(ann.complaint("evolve"), HasSubstr("read-only"));
  ann.type("audit " + port.url() + " --save seen.checkpoint");
  pass_on(folder / "first", "successor");

  EXPECT_THAT(ann_follows("1"), AllOf(HasSubstr(extends), Not(HasSubstr("DIVERGED"))));
  ann.type("audit " + port.url() + " --since seen.checkpoint");
  ann.type("verify old.tlog-proof --key " + first_key);
}

TEST_F(BadDays, TheKeyHasLeaked) {
  node->stop();
  fs::copy(folder / "first", folder / "stolen", fs::copy_options::recursive);
  const Node thief({}, folder / "stolen");
  User(thief.url(), 2).type("evolve --times 5");
  pass_on(folder / "first", "successor");
  EXPECT_THAT(ann_follows("1"), HasSubstr(extends));

  // The thief's key now counts for nothing, even at the world's own address.
  EXPECT_EQ(at(ann.json("audit " + thief.url() + " --key " + key, 1), "/verdict"), "bad_checkpoint");
  fs::copy(folder / "first", folder / "stolen-too", fs::copy_options::recursive);
  serve("stolen-too");
  EXPECT_THAT(ann.complaint("evolve"), HasSubstr("no longer signs with the key pinned"));
}

TEST_F(BadDays, TheOnlyBackupIsOlderThanWhatPlayersHaveSeen) {
  const User bo(port.url(), 2);
  bo.type("account");
  ann.type("export " + port.url() + " nightly");
  for (int move = 0; move < 3; ++move) ann.type("evolve --game 0");
  const std::string seen = node->checkpoint().note;
  node->stop();
  fs::remove(folder / "first/ledger.db");

  ASSERT_EQ(lifeledgerd({"--data", folder / "first", "--restore", ann.path("nightly")}).status, 0);
  EXPECT_THAT(lifeledgerd({"--data", folder / "first", "--listen", "127.0.0.1:0"}).err,
              AllOf(HasSubstr("would fork"), HasSubstr("--succeed")));
  pass_on(ann.path("nightly"), "successor");

  const std::string told = ann_follows("1");
  EXPECT_THAT(told, AllOf(HasSubstr("DIVERGED"), HasSubstr("the 7 entries"), Not(HasSubstr(extends))));
  const std::size_t begin = told.find(ann.path("lifeledger"));
  const std::string kept = told.substr(begin, told.find('\n', begin) - begin);
  EXPECT_EQ(support::read(kept), seen);
  EXPECT_EQ(at(ann.json("audit " + port.url() + " --since " + kept, 1), "/verdict"), "diverged");
  EXPECT_THAT(bo.complaint("account"), HasSubstr(extends));
}

TEST_F(BadDays, TheLogHoldsAnIllegalEntry) {
  support::Forge forge;
  support::Player player = forge.player(1);
  forge.play(player, support::calls_from("2*evolve 0"));
  forge.publish().write_to(folder / "site");
  const support::ScriptedServer site(
      [&](const support::Message& request) { return support::serve_file(folder / "site", request); });
  Node replica({"--follow", site.url()});
  forge.append(player.next(support::calls_from("give_life 7 0 0")));
  forge.entries.emplace_back("lifeledger/9 anything\n");
  forge.publish().write_to(folder / "site");
  EXPECT_THAT(trouble_of(replica.url(), "bad_entry"), HasSubstr("entry 2"));
  EXPECT_EQ(at(ann.json("audit " + site.url(), 1), "/index"), "2");

  key = forge.signer().text();
  const support::Finished refused = try_to_succeed(site.url(), "successor");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("unknown_token"), HasSubstr("--up-to 2")));
  EXPECT_FALSE(fs::exists(folder / "successor"));
  pass_on(site.url(), "successor", {"--up-to", "2"});

  replica.restart({"--follow", port.url(), "--key", key});
  const User cy(replica.url(), 1);
  cy.type("evolve --game 0");
  EXPECT_EQ(at(cy.json("account"), "/credits"), "3");
  EXPECT_EQ(audit(folder / "successor") + audit(replica.data()), "okok");
  EXPECT_TRUE(fs::exists(replica.data() + "/evidence-" + forge.signer().id().hex() + "/reason.txt"));
}

TEST_F(BadDays, TheOperatorHasGoneAndAReplicasOwnerCarriesOn) {
  const Node replica({"--follow", port.url(), "--key", key});
  ann.type("evolve --game 0");
  ASSERT_TRUE(reaches(replica, node->checkpoint()));
  node->kill();
  fs::remove_all(folder / "first");

  pass_on(replica.data(), "successor");
  EXPECT_THAT(ann_follows("2"), HasSubstr(extends));
  EXPECT_EQ(replica.key().text(), first_key);
}

}  // namespace
}  // namespace rig
