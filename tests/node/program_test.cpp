// `lifeledgerd` as its operator meets it.

#include <gtest/gtest.h>

#include "tests/support/node.hpp"
#include "tests/support/player.hpp"
#include "tests/support/shorthand.hpp"
#include "tests/support/socket.hpp"

namespace {

using namespace support;
namespace fs = std::filesystem;

void expect_no_start(const std::string& data, std::vector<std::string> flags, int status,
                     const std::string& complaint, const std::string& address = "127.0.0.1:0") {
  flags.insert(flags.begin(), {program("lifeledgerd"), "--data", data, "--listen", address});
  Process process(flags);
  ASSERT_TRUE(eventually([&] { return !process.running() || !process.out().empty(); }));
  ASSERT_EQ(process.out(), "") << "it started, despite: " << complaint;
  EXPECT_EQ(process.wait().status, status) << complaint;
  EXPECT_PRED2(mentions, process.err(), complaint);
}

TEST(Program, StopsCleanlyOnSigtermAndGoesOnWhereItWas) {
  Node node;
  Player player(1, node);
  player.play(node, calls_from("evolve infinite"));
  const std::string checkpoint = node.text("/checkpoint");
  const Socket idle(node.port());
  Socket viewer(node.port());
  viewer.send("GET /v1/events HTTP/1.1\r\nHost: localhost\r\n\r\n");
  ASSERT_EQ(viewer.read_message().status(), 200);

  EXPECT_EQ(node.stop().status, 0);
  EXPECT_FALSE(fs::exists(node.data() + "/ledger.db-wal"));
  EXPECT_EQ(fs::status(node.data() + "/log.key").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  node.restart();
  EXPECT_EQ(node.text("/checkpoint"), checkpoint);
  EXPECT_EQ(player.play(node, calls_from("give_life 2 0 0")).index, 2U);
}

TEST(Program, AsksAgainForAMoveThatItsStopCutsShort) {
  Node node;
  Socket sender(node.port());
  sender.send(
      "POST /v1/transactions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 400\r\nExpect: "
      "100-continue\r\n\r\n");
  ASSERT_EQ(sender.read_message().status(), 100);

  EXPECT_EQ(node.stop().status, 0);
  const support::Message reply = sender.read_message();
  EXPECT_EQ(reply.status(), 503) << reply.body;
}

TEST(Program, RefusesASecondNodeOnItsFolderOrPortByName) {
  const Node node;
  const TempFolder other;
  const std::string address = "127.0.0.1:" + std::to_string(node.port());
  expect_no_start(node.data(), {}, 2, node.data() + " is in use");
  expect_no_start(other / "data", {}, 2, address, address);
  EXPECT_FALSE(fs::exists(other / "data/ledger.db"));
  EXPECT_EQ(node.get("/healthz").status, 200);
}

TEST(Program, RefusesFlagsThatDisagreeWithTheLedger) {
  const TempFolder keys;
  ASSERT_TRUE(key_from(1).save_new(keys / "right") && key_from(2).save_new(keys / "wrong"));
  Node node({"--origin", "example.org/a", "--dim", "9", "--spawn-cost", "0", "--log-key", keys / "right"});
  EXPECT_EQ(node.genesis().key.text(),
            (ledger::VerifierKey{"example.org/a", key_from(1).public_key()}.text()));
  node.stop();

  expect_no_start(node.data(), {"--dim", "32"}, 2, "--dim is 32, but this ledger's is 9");
  expect_no_start(node.data(), {"--spawn-cost", "10"}, 2, "--spawn-cost is 10, but this ledger's is 0");
  expect_no_start(node.data(), {"--origin", "example.org/b"}, 2, "this ledger's is example.org/a");
  expect_no_start(node.data(), {"--log-key", keys / "wrong"}, 2, "is not the log key of this ledger");
  expect_no_start(node.data(), {}, 2, "log.key is missing");
  EXPECT_FALSE(fs::exists(node.data() + "/log.key"));
  node.restart();
  node.restart({"--log-key", keys / "right"});
  EXPECT_EQ(node.genesis().parameters.dim, 9);
}

TEST(Program, FoundsNoLedgerFromBadFlags) {
  const TempFolder folder;
  for (const auto& [flag, value] :
       {std::pair("--dim", "7"), std::pair("--dim", "251"), std::pair("--dim", "x"),
        std::pair("--spawn-cost", "1001"), std::pair("--spawn-cost", "-1"), std::pair("--origin", "a+b"),
        std::pair("--origin", "a b")}) {
    expect_no_start(folder / "data", {flag, value}, 2, flag);
  }
  EXPECT_FALSE(fs::exists(folder / "data/ledger.db"));
}

TEST(Program, ChecksTheTreeAtStartAndEverythingWithAudit) {
  Node node({"--audit"});
  Player(1, node).play(node, calls_from("3*evolve 0"));
  node.kill();
  node.restart();
  EXPECT_PRED2(mentions, node.stop().err, "the audit passed: 2 entries");

  tamper(node.data(), "UPDATE accounts SET credits = 300");
  expect_no_start(node.data(), {"--audit"}, 1, "state_mismatch");
  node.restart({});
  node.stop();
  tamper(node.data(), "UPDATE hashes SET hash = zeroblob(length(hash))");
  expect_no_start(node.data(), {}, 2, "ledger.db is damaged");
  expect_no_start(node.data(), {}, 2, "`lifeledgerd --data " + node.data() + " --rebuild`");
  tamper(node.data(), "PRAGMA user_version = 4");
  const std::string before = read(node.data() + "/ledger.db");
  expect_no_start(node.data(), {}, 2, "use a newer one");
  EXPECT_TRUE(read(node.data() + "/ledger.db") == before);
}

}  // namespace
