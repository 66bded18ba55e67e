// Names outlive the node that took them.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "ledger/store/name_file.hpp"
#include "tests/e2e/user.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/odd_system.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/socket.hpp"

namespace rig {
namespace {

namespace fs = std::filesystem;
using support::eventually;
using support::naming_body;
using support::Node;
using support::Player;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// In order, without takedowns.
std::vector<std::string> names_in(const std::string& data_folder) {
  std::vector<std::string> names;
  for (const ledger::Naming& naming : ledger::NameFile::read_all(data_folder)) {
    if (!naming.name.empty()) names.push_back(naming.name);
  }
  std::ranges::sort(names);
  return names;
}

struct NamedWorld : testing::Test {
  NamedWorld() {
    ann.play(node, support::calls_from(support::spawn_line("B3/S23", 7)));
    for (const std::string& body : {naming_body(ann, "Zoë"), rude})
      EXPECT_EQ(node.post("/v1/names", body).status, 200);
  }

  [[nodiscard]] support::Finished restore(const std::string& source, const std::string& data) const {
    return lifeledgerd({"--data", data, "--restore", source});
  }

  support::OddSystem system;
  Node node{{"--spawn-cost", "0"}, "", system.around()};
  Player ann{1, node};
  const std::string rude = naming_body(ann, "Rude", 1);
  const support::User user{node.url(), 1};
  const std::string backup = user.path("backup");
  const std::string exported_names = backup + "/names.jsonl";
};

TEST_F(NamedWorld, ARestoreAndASuccessionCarryThemFromAnySource) {
  EXPECT_EQ(user.json("export " + node.data() + " backup")["names"], 2);
  const support::ScriptedServer site(
      [&](const support::Message& request) { return support::serve_file(backup, request); });
  for (const std::string& source : {node.url(), node.data(), backup, site.url()}) {
    const support::TempFolder folder;
    ASSERT_EQ(restore(source, folder / "restored").status, 0);
    EXPECT_THAT(names_in(folder / "restored"), ElementsAre("Rude", "Zoë")) << source;
    ASSERT_EQ(lifeledgerd({"--data", folder / "successor", "--succeed", source, "--key", node.key().text(),
                           "--origin", "successor"})
                  .status,
              0);
    EXPECT_EQ(Node({}, folder / "successor").json("/v1/games/1")["owner_name"], "Zoë") << source;
  }
}

TEST_F(NamedWorld, MoreThanAPageOfThemIsExportedOverHttp) {
  std::vector<ledger::Naming> namings;
  for (std::uint64_t game = 2; game < 1202; ++game)
    namings.push_back(ledger::naming_from_json(support::parsed(naming_body(ann, "Game", game))).value());
  ledger::NameFile(node.data() + "/names.db", ledger::Database::Mode::read_write).merge(namings);
  EXPECT_EQ(user.json("export " + node.url() + " backup")["names"], 1202);
}

TEST_F(NamedWorld, ATakedownReachesTheExportAndAnOlderSourceDoesNotUndoIt) {
  ASSERT_EQ(restore(node.url(), user.path("older")).status, 0);
  user.type("export " + node.url() + " backup");
  EXPECT_THAT(support::read(exported_names), HasSubstr("Rude"));
  ASSERT_EQ(lifeledgerd({"--data", node.data(), "--take-down", "1"}).status, 0);
  for (const std::string& source : {node.url(), user.path("older")}) {
    EXPECT_EQ(user.json("export " + source + " backup")["names"], 1);
    EXPECT_THAT(support::read(exported_names), Not(HasSubstr("Rude")));
  }
  ASSERT_EQ(restore(backup, user.path("older")).status, 0);
  EXPECT_THAT(names_in(user.path("older")), ElementsAre("Zoë"));
}

TEST_F(NamedWorld, ANameThatWasAlteredIsNotRestoredAndIsMendedByTheNextExport) {
  user.type("export " + node.url() + " backup");
  const std::string sound = support::read(exported_names);
  support::write(exported_names, support::edited(sound, "Rude", "Liar") + "junk\n");
  EXPECT_THAT(restore(backup, user.path("new")).err,
              testing::AllOf(HasSubstr("skipped 1 name"), HasSubstr("1 line cannot be read")));
  EXPECT_THAT(names_in(user.path("new")), ElementsAre("Zoë"));
  user.type("export " + node.url() + " backup");
  EXPECT_EQ(support::read(exported_names), sound);
}

TEST_F(NamedWorld, ARestoreMendsADamagedFileAfterACrash) {
  user.type("export " + node.url() + " backup");
  node.kill();
  support::write(node.data() + "/names.db", std::string(8192, 'x'));
  support::write(node.data() + "/names.db-wal", std::string(8192, 'x'));
  EXPECT_THAT(user.complaint("export " + node.data() + " backup", 2),
              HasSubstr("the log is exported, but the names are not"));
  EXPECT_THAT(restore(node.data(), user.path("new")).err,
              HasSubstr("the ledger is restored, but its names are not"));

  EXPECT_THAT(restore(backup, node.data()).err, HasSubstr("names.db.old-1"));
  node.restart();
  EXPECT_EQ(node.json("/v1/games/1")["name"], "Rude");
}

TEST_F(NamedWorld, ABackupOfTheDatabaseIsRestoredFromInsideAnExport) {
  user.type("export " + node.url() + " backup");
  fs::remove(exported_names);
  node.stop();
  fs::copy(node.data() + "/names.db", backup);
  ASSERT_EQ(restore(backup, user.path("new")).status, 0);
  EXPECT_THAT(names_in(user.path("new")), ElementsAre("Rude", "Zoë"));
}

TEST_F(NamedWorld, OneGivenWhileTheClockWasAheadCanBeChangedAndNeverStandsAgain) {
  const Node replica({"--follow", node.url()});
  system.begin("clock-ahead");
  const std::string early =
      naming_body(ann, "Early", {}, node.json("/v1/ledger")["time"].get<std::uint64_t>());
  ASSERT_EQ(node.post("/v1/names", early).status, 200);
  ASSERT_TRUE(eventually([&] { return replica.json("/v1/games/1")["owner_name"] == "Early"; }));
  user.type("export " + node.url() + " backup");

  system.end("clock-ahead");
  user.type("name Mended");
  user.type("name Again --node " + replica.url());
  system.begin("clock-ahead");
  for (const Node* each : {&replica, &std::as_const(node)}) {
    EXPECT_THAT(each->post("/v1/names", early).body, HasSubstr("expired"));
    EXPECT_EQ(each->json("/v1/games/1")["owner_name"], "Again");
  }
  node.stop();
  ASSERT_EQ(restore(backup, node.data()).status, 0);
  EXPECT_THAT(names_in(node.data()), ElementsAre("Again", "Rude"));
}

TEST(NamesInACluster, OneThatIsAcknowledgedOutlivesTheSequencersDisk) {
  Etcd etcd(1);
  etcd.start();
  Cluster cluster(etcd);
  cluster.start();
  const std::size_t first = cluster.sequencer();
  Node& second = cluster[(first + 1) % 3];
  Node& third = cluster[(first + 2) % 3];
  Player ann(1, second);
  insist(second, ann.next({contract::Grant{support::account_from(2), contract::KeyRole::full}}));
  ann.use_key(2);
  const std::string account = "/v1/accounts/" + ann.account().hex();
  EXPECT_EQ(second.post("/v1/names/copies", naming_body(ann, "Unvouched")).status, 403);

  const std::string last_words = naming_body(ann, "Last words");
  ASSERT_TRUE(eventually([&] { return cluster[first].post("/v1/names", last_words).status == 200; }));
  cluster[first].kill();
  EXPECT_TRUE(second.json(account)["name"] == "Last words" || third.json(account)["name"] == "Last words");
  EXPECT_TRUE(eventually([&] { return second.json(account)["name"] == third.json(account)["name"]; }));

  third.kill();
  EXPECT_TRUE(eventually([&] {
    const auto reply = second.post("/v1/names", naming_body(ann, "Alone"));
    EXPECT_EQ(reply.status, 503);
    return support::mentions(reply.body, "too few members");
  }));
}

}  // namespace
}  // namespace rig
