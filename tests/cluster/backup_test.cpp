#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "ledger/log/guard_file.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/rig.hpp"

namespace rig {
namespace {

namespace fs = std::filesystem;
using support::Finished;
using support::Node;
using support::Player;
using testing::HasSubstr;

/// A node whose key is outside its data folder, as the guard needs it to be.
struct Backup : testing::Test {
  Finished try_to_serve(const std::string& data, const Flags& more = {}) const {
    return lifeledgerd(keyed + Flags{"--data", data, "--listen", "127.0.0.1:0"} + more);
  }
  Finished export_to(const std::string& name) const {
    return support::run(
        {support::program("lifeledger"), "export", node.data(), folder / name},
        {.environment = {"XDG_DATA_HOME=" + (folder / "home"), "XDG_STATE_HOME=" + (folder / "home")}});
  }

  support::TempFolder folder;
  Flags keyed{"--log-key", folder / "log.key"};
  Node node{keyed};
  Player player{1, node};
  ledger::GuardFile guard{folder / "log.key", node.genesis().key};
};

TEST_F(Backup, AnExportAndTheKeyBringTheLedgerBack) {
  const auto move = player.next({evolve, evolve});
  insist(node, move);
  const Finished exported = export_to("backup");
  ASSERT_EQ(exported.status, 0) << exported.err;
  EXPECT_THAT(exported.out + exported.err, HasSubstr("key"));
  const ledger::Checkpoint last = node.checkpoint();
  node.kill();

  ASSERT_EQ(lifeledgerd({"--data", folder / "new", "--restore", folder / "backup"}).status, 0);
  const Node restored(keyed, folder / "new");
  EXPECT_EQ(restored.checkpoint().note, last.note);
  EXPECT_TRUE(restored.submit(move).value().duplicate);
  EXPECT_EQ(player.play(restored, {evolve}).index, 2);
  EXPECT_EQ(audit(restored.data()), "ok");
}

TEST_F(Backup, AnOldCopyMayNotSignUntilItHasCaughtUp) {
  player.play(node, {evolve});
  ASSERT_EQ(export_to("old").status, 0);
  player.play(node, {evolve});
  const ledger::Checkpoint last = node.checkpoint();
  ASSERT_TRUE(support::eventually([&] { return guard.read().value() == last; }));
  node.kill();

  ASSERT_EQ(lifeledgerd({"--data", folder / "new", "--restore", folder / "old"}).status, 0);
  const Finished refused = try_to_serve(folder / "new");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("is behind"), HasSubstr("--restore")));

  ASSERT_EQ(lifeledgerd({"--data", folder / "new", "--restore", node.data()}).status, 0);
  ASSERT_EQ(lifeledgerd({"--data", folder / "new", "--restore", folder / "old"}).status, 0);
  EXPECT_EQ(Node(keyed, folder / "new").checkpoint().note, last.note);
}

TEST_F(Backup, ACopyThatWentAnotherWayMayNeitherSignNorBeRestoredOver) {
  ASSERT_EQ(lifeledgerd({"--data", folder / "other", "--restore", node.url()}).status, 0);
  {
    const Node unguarded(keyed + Flags{"--guard-folder", folder / "elsewhere", "--confirm-newest", "1"},
                         folder / "other");
    Player rival(2, unguarded);
    for (int i = 0; i < 2; ++i) rival.play(unguarded, {evolve});
  }
  player.play(node, {evolve});
  const ledger::Checkpoint last = node.checkpoint();
  node.stop();
  EXPECT_EQ(guard.read().value(), last);

  EXPECT_THAT(try_to_serve(folder / "other").err, HasSubstr("another history"));
  const Finished refused = lifeledgerd({"--data", node.data(), "--restore", folder / "other"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("fork"));
  node.restart();
  EXPECT_EQ(node.checkpoint().note, last.note);
}

TEST_F(Backup, AKeyFoundsOneLedgerUnderEachOrigin) {
  node.kill();
  const Finished refused = try_to_serve(folder / "second");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("creating another"));
  EXPECT_EQ(Node(keyed + Flags{"--origin", "example.org/second"}, folder / "second").checkpoint().size, 1);
  node.restart();
  EXPECT_EQ(player.play(node, {evolve}).index, 1);
}

TEST_F(Backup, ADamagedGuardIsNotPassedOver) {
  node.stop();
  support::write(guard.path(), "junk");
  EXPECT_THAT(try_to_serve(node.data()).err, HasSubstr("guard checkpoint"));
}

TEST_F(Backup, AReplicaTakesOverWithTheKey) {
  Node replica({"--follow", node.url()});
  insist(replica, player.next({evolve}));
  node.kill();
  replica.restart(keyed);
  EXPECT_EQ(player.play(replica, {evolve}).index, 2);
  EXPECT_EQ(audit(replica.data()), "ok");
}

TEST_F(Backup, ARebuildMendsEveryDerivedTableAndKeepsTheOldFile) {
  // More than a tile, so that there are hashes of hashes.
  std::string batch;
  for (int i = 0; i < 260; ++i) batch += "," + ledger::dump(ledger::to_json(player.next({evolve})));
  ASSERT_EQ(node.post("/v1/transactions/batch", R"({"transactions":[)" + batch.substr(1) + "]}").status, 200);
  const ledger::Checkpoint last = node.checkpoint();
  EXPECT_THAT(lifeledgerd({"--data", node.data(), "--rebuild"}).err, HasSubstr("in use"));
  node.kill();
  support::tamper(node.data(), "UPDATE accounts SET credits = 99; DELETE FROM hashes; DROP TABLE tokens");
  const std::string damaged = support::read(node.data() + "/ledger.db");

  const Finished rebuilt = lifeledgerd({"--data", node.data(), "--rebuild"});
  ASSERT_EQ(rebuilt.status, 0) << rebuilt.err;
  EXPECT_EQ(audit(node.data()), "ok");
  EXPECT_TRUE(support::read(node.data() + "/ledger.db.old-1") == damaged);
  node.restart();
  EXPECT_EQ(node.checkpoint().note, last.note);
}

TEST_F(Backup, ARebuildFromDamagedEntriesChangesNothing) {
  player.play(node, {evolve});
  node.stop();
  support::tamper(node.data(),
                  "DROP TRIGGER entries_never_change; UPDATE entries SET text = text || '1' WHERE entry = 1");
  const std::string before = support::read(node.data() + "/ledger.db");
  const Finished refused = lifeledgerd({"--data", node.data(), "--rebuild"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("unchanged"));
  EXPECT_TRUE(support::read(node.data() + "/ledger.db") == before);
}

TEST_F(Backup, AnExportMendsWhatItHasLostOrElseFails) {
  std::string batch;
  for (int i = 0; i < 600; ++i) batch += "," + ledger::dump(ledger::to_json(player.next({evolve})));
  ASSERT_EQ(export_to("early").status, 0);
  ASSERT_EQ(node.post("/v1/transactions/batch", R"({"transactions":[)" + batch.substr(1) + "]}").status, 200);
  ASSERT_EQ(export_to("backup").status, 0);

  const std::vector<std::function<void(const std::string&)>> accidents = {
      [](const std::string& file) { fs::remove(file); },
      [](const std::string& file) { fs::resize_file(file, 40); },
      [](const std::string& file) { support::write(file, support::read(file) + '\0'); },
      [](const std::string& file) { support::write(file, support::read(file).replace(40, 4, "oops")); }};
  const auto export_from = [&](const std::string& source) {
    return support::run({support::program("lifeledger"), "export", source, folder / "backup", "--json"});
  };
  for (const std::string tile : {"entries/000", "entries/002.p/89", "0/001", "0/002.p/89", "1/000.p/2"}) {
    const std::string file = folder / ("backup/tile/" + tile);
    const std::string sound = support::read(file);
    for (const auto& accident : accidents) {
      accident(file);
      const Finished from_behind = export_from(folder / "early");
      EXPECT_NE(from_behind.status, 0) << tile;
      EXPECT_THAT(from_behind.err, HasSubstr("too far behind to repair it")) << tile;
      EXPECT_THAT(export_from(node.url()).out, HasSubstr(R"("added":0,"mended":1)")) << tile;
      EXPECT_TRUE(support::read(file) == sound) << tile;
    }
  }
  EXPECT_THAT(export_from(folder / "early").out, HasSubstr(R"("size":601)"));

  fs::remove(folder / "backup/tile/entries/000");
  player.play(node, {evolve});
  EXPECT_THAT(export_to("backup").err, HasSubstr("Repaired the export: 1 file"));
  EXPECT_THAT(lifeledgerd({"--data", folder / "new", "--restore", folder / "backup"}).out,
              HasSubstr("holds 602"));
}

TEST(Restore, RefusesAFlagThatIsNotTheSourcesAndNamesBoth) {
  const support::TempFolder folder;
  support::Forge().publish().write_to(folder / "backup");
  const Flags restoring{"--data", folder / "data", "--restore", folder / "backup"};
  const std::vector<std::array<std::string, 3>> table = {
      {"--origin", "example.org/other", "example.org/forged"},
      {"--dim", "16", "32"},
      {"--spawn-cost", "7", "10"}};
  for (const auto& [flag, given, actual] : table) {
    const Finished refused = lifeledgerd(restoring + Flags{flag, given});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err,
                testing::AllOf(HasSubstr(flag), HasSubstr(" is " + given), HasSubstr(" is " + actual)));
    EXPECT_TRUE(fs::is_empty(folder / "data"));
  }
  EXPECT_EQ(lifeledgerd(restoring + Flags{"--origin", "example.org/forged"}).status, 0);
}

TEST(Restore, TakesNothingFromAnIllegalLogOrUnderAnotherKey) {
  const support::TempFolder folder;
  support::Forge forge;
  forge.publish().write_to(folder / "honest");
  forge.append(forge.player(1).sign({evolve}));
  forge.publish().write_to(folder / "illegal");
  const Flags into{"--data", folder / "data", "--restore"};

  const Finished illegal = lifeledgerd(into + Flags{folder / "illegal"});
  EXPECT_EQ(illegal.status, 1);
  EXPECT_THAT(illegal.err, HasSubstr("bad_entry"));
  const ledger::VerifierKey other{"example.org/forged", support::key_from(5).public_key()};
  EXPECT_THAT(lifeledgerd(into + Flags{folder / "honest", "--key", other.text()}).err,
              HasSubstr("not signed by"));
  EXPECT_THAT(lifeledgerd(into + Flags{folder / "nothing"}).err, HasSubstr("is not a URL"));
  EXPECT_THAT(lifeledgerd(into + Flags{folder / "honest"}).out, HasSubstr("holds 1 entries"));
}

}  // namespace
}  // namespace rig
