// The programs on a machine that is short of room or of files, or whose disk is odd.

#include <unistd.h>

#include <future>

#include "tests/e2e/user.hpp"
#include "tests/limits/probe.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/odd_system.hpp"
#include "tests/support/rig.hpp"

namespace probe {
namespace {

namespace fs = std::filesystem;
using rig::trouble_of;
using support::Node;
using support::Player;
using support::User;
using testing::AllOf;
using testing::HasSubstr;

struct Machine : testing::Test {
  support::OddSystem system;
};

TEST_F(Machine, NearItsReserveANodeTakesNoWritesAndSaysWhy) {
  Node node({"--disk-reserve", "1"}, {}, system.around());
  Player player(1, node);
  player.play(node, {evolve_infinite});
  EXPECT_EQ(metric(node, "disk_reserve_bytes"), limits::mib);
  EXPECT_EQ(metric(node, "disk_low"), 0);

  system.begin("little-room");
  EXPECT_THAT(trouble_of(node.url(), "reserve"), HasSubstr("reserve of 1 MiB"));
  EXPECT_TRUE(rig::logs(node.process(), "nearly full"));
  EXPECT_EQ(metric(node, "disk_low"), 1);
  EXPECT_LT(metric(node, "disk_free_bytes"), limits::mib);
  const std::string move = json_text(player.sign({evolve_infinite}));
  for (const auto& [path, body] :
       {std::pair("/v1/transactions", move), {"/v1/names", support::naming_body(player, "Ann")}})
    EXPECT_THAT(support::exchange(node.port(), "POST", path, "", body),
                is_problem(503, "unavailable", "nearly full"));
  node.restart();
  EXPECT_EQ(support::at(User(node.url()).json("export " + node.url() + " tiles"), "/size"), "2");

  system.end("little-room");
  EXPECT_TRUE(rig::becomes_healthy(node.url()));
  EXPECT_EQ(node.post("/v1/transactions", move).status, 200);
  EXPECT_EQ(metric(node, "disk_low"), 0);
}

TEST_F(Machine, AReplicaWithoutRoomIsNotHealthy) {
  const Node upstream;
  Player player(1, upstream);
  const Node replica({"--follow", upstream.url()}, {}, system.around());
  for (const auto& [oddity, cause] : {std::pair("little-room", "nearly full"), {"full-disk", "ledger.db"}}) {
    system.begin(oddity);
    player.play(upstream, {evolve_infinite});
    EXPECT_THAT(trouble_of(replica.url(), cause), AllOf(HasSubstr("cannot store"), HasSubstr(cause)));
    EXPECT_EQ(metric(replica, "healthy"), 0);
    EXPECT_EQ(replica.get("/v1/games/infinite").status, 200);
    system.end(oddity);
    EXPECT_TRUE(rig::becomes_healthy(replica.url()));
    EXPECT_TRUE(rig::reaches(replica, upstream.checkpoint()));
  }

  system.begin("little-room");
  const rig::Port port;
  const support::TempFolder empty;
  const support::Process newcomer({support::program("lifeledgerd"), "--data", empty / "data", "--listen",
                                   port.address(), "--follow", upstream.url()},
                                  system.around());
  EXPECT_THAT(trouble_of(port.url(), "nearly full"), HasSubstr("cannot store"));
}

TEST_F(Machine, WhileItsDiskHangsANodeSaysSoAndReadsGoOn) {
  const Node node({}, {}, system.around());
  Player player(1, node);
  system.begin("hanging-disk");
  auto first = std::async(std::launch::async, [&] { return player.attempt(node, {evolve_infinite}); });
  EXPECT_THAT(trouble_of(node.url(), "hang"), HasSubstr("disk seems to hang"));
  EXPECT_EQ(support::outcome_of(Player(2, node).attempt(node, {evolve_infinite})), "unavailable");
  EXPECT_EQ(node.checkpoint().size, 1);
  system.end("hanging-disk");
  EXPECT_TRUE(first.get());
  EXPECT_TRUE(rig::becomes_healthy(node.url()));
}

TEST_F(Machine, ThatRanOutOfFilesAcceptsAgain) {
  Node node({}, {}, system.around());
  system.begin("no-files");
  const support::Socket ends_the_accept_under_way(node.port());
  EXPECT_TRUE(rig::logs(node.process(), "Too many open files in system"));
  system.end("no-files");
  EXPECT_EQ(node.get("/healthz").status, 200);
}

TEST_F(Machine, OnFatWalletsExportsAndLedgersAreMade) {
  system.begin("fat");
  Node node({}, {}, system.around());
  const User user(node.url());
  const auto type = [&](const std::string& line) {
    return run(User::command(line), system.around(user.launch()));
  };
  for (const std::string& line :
       rig::Flags{"keygen", "evolve", "export " + node.url() + " tiles", "audit tiles"}) {
    const support::Finished done = type(line);
    EXPECT_EQ(done.status, 0) << done.err;
  }
  EXPECT_THAT(type("keygen").err, HasSubstr("never overwritten"));
}

TEST_F(Machine, AFullHomeFolderIsNamed) {
  const Node node;
  const User user(node.url(), 1);
  user.type("account");
  system.begin("full-disk");
  const support::Finished done = run(User::command("evolve"), system.around(user.launch()));
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err,
              AllOf(HasSubstr("No space left"), HasSubstr("make room in " + user.path("lifeledger")),
                    HasSubstr("do not make the move again")));
  EXPECT_THAT(run(User::command("show"), system.around(user.launch())).err,
              AllOf(HasSubstr("make room in"), testing::Not(HasSubstr("Is a node running"))));
}

TEST(Leftovers, OfFailedRunsGoAtTheNextStartButNoDraftInUse) {
  Node node;
  node.stop();
  const fs::path data = node.data();
  const std::vector<fs::path> left{data / ".lifeledger-draft-0badf00d",
                                   data / "seals/.lifeledger-draft-0badf00d",
                                   data / "ledger.db.rebuilding/ledger.db"};
  for (const fs::path& file : left) {
    fs::create_directories(file.parent_path());
    support::write(file, "half");
  }
  support::write(data / ".lifeledger-draft-12345678", "another member's guard");
  const ledger::Descriptor in_use = ledger::lock(data / ".lifeledger-draft-12345678");

  node.restart();
  for (const fs::path& file : left) EXPECT_FALSE(fs::exists(file)) << file;
  EXPECT_FALSE(fs::exists(data / "ledger.db.rebuilding"));
  EXPECT_TRUE(fs::exists(data / ".lifeledger-draft-12345678"));
}

TEST(Root, LeavesAServicesFolderToItsUser) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give files away";
  constexpr uid_t service = 61'234;
  Node node;
  Player(1, node).play(node, {evolve_infinite});
  node.stop();
  const support::TempFolder folder;
  fs::create_directory(folder / "empty");
  support::write(folder / "secret", "");
  fs::create_symlink(folder / "secret", node.data() + "/link");
  ASSERT_EQ(support::run({"chown", "-hR", std::to_string(service), node.data(), folder / "empty"}).status, 0);

  EXPECT_EQ(rig::lifeledgerd({"--data", node.data(), "--rebuild"}).status, 0);
  EXPECT_EQ(rig::lifeledgerd({"--data", folder / "empty", "--restore", node.data()}).status, 0);
  node.restart();
  node.stop();
  EXPECT_EQ(support::run({"find", node.data(), folder.path(), "-type", "f", "-user", "root"}).out,
            folder / "secret\n");
}

TEST(Root, GivesAwayNothingButTheKeyAndItsGuardAndOnlyToTheDatasOwner) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give files away";
  for (const bool is_one_owner : {true, false}) {
    const support::TempFolder keys;
    const support::TempFolder data;
    ASSERT_EQ(chown(keys.path().c_str(), 61'234, 0), 0);
    ASSERT_EQ(chown(data.path().c_str(), is_one_owner ? 61'234 : 61'235, 0), 0);
    Node node({"--log-key", keys / "log.key"}, data.path());
    support::write(keys / "secret", "");
    node.stop();
    const std::string roots = support::run({"find", keys.path(), "-user", "root"}).out;
    EXPECT_THAT(roots, HasSubstr("secret"));
    EXPECT_EQ(roots.find("log.key") == std::string::npos, is_one_owner) << roots;
  }
}

}  // namespace
}  // namespace probe
