#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/rig.hpp"
#include "tests/support/socket.hpp"

namespace rig {
namespace {

namespace fs = std::filesystem;
using ledger::Code;
using support::eventually;
using support::Node;
using support::Player;
using testing::HasSubstr;

struct Members : testing::Test {
  void SetUp() override { etcd.start(); }

  Etcd etcd{1};
  Cluster cluster{etcd};
};

TEST(Founding, MembersWaitForEtcdAndAgreeOnOneGenesis) {
  Etcd etcd(1);
  const Cluster cluster(etcd);
  std::deque<support::Process> members;
  for (std::size_t i = 0; i < Cluster::size; ++i) members.emplace_back(cluster.command(i));
  for (std::size_t i = 0; i < Cluster::size; ++i)
    EXPECT_THAT(trouble_of(cluster.url(i), "etcd"), HasSubstr("waiting for etcd"));

  etcd.start();
  std::set<std::string> checkpoints;
  for (std::size_t i = 0; i < Cluster::size; ++i) {
    ASSERT_TRUE(becomes_healthy(cluster.url(i))) << members[i].err();
    checkpoints.insert(client::Http(cluster.url(i)).get("/checkpoint").body);
  }
  EXPECT_EQ(checkpoints.size(), 1);
}

TEST_F(Members, AnyTakesAnyWriteAndHoldsItWhenItAnswers) {
  cluster.start();
  Player player(1, cluster[0]);
  for (std::size_t i = 0; i < Cluster::size; ++i) {
    const auto move = player.next({evolve});
    EXPECT_EQ(insist(cluster[i], move).index, i + 1);
    EXPECT_EQ(cluster[i].checkpoint().size, i + 2);
    EXPECT_TRUE(insist(cluster[(i + 1) % Cluster::size], move).duplicate);
    EXPECT_EQ(settle(cluster[i], player.sign({contract::GiveLife{999, 0, 0}})).error().cause,
              ledger::Problem::Cause(Code::unknown_token));
  }
  const Node replica({"--follow", cluster.url((cluster.sequencer() + 1) % Cluster::size)});
  EXPECT_EQ(insist(replica, player.next({evolve})).index, 4);

  // What a member has forwarded once, no other forwards again.
  const std::string body = ledger::dump(ledger::to_json(player.sign({contract::GiveLife{999, 0, 0}})));
  EXPECT_TRUE(eventually([&] {
    const int port = cluster[(cluster.sequencer() + 1) % Cluster::size].port();
    return support::exchange(port, "POST", "/v1/transactions", "Max-Forwards: 0\r\n", body).status() == 503;
  }));
}

TEST_F(Members, ACommitLargerThanAnEtcdRequestGetsThrough) {
  constexpr std::size_t transactions = 350;
  cluster.start();
  Player player(1, cluster[0]);
  ledger::Json batch;
  for (std::size_t i = 0; i < transactions; ++i)
    batch["transactions"].push_back(ledger::to_json(player.next(std::vector<ledger::Call>(64, evolve))));
  const Node& member = cluster[(cluster.sequencer() + 1) % Cluster::size];
  ASSERT_TRUE(eventually([&] {
    const auto [status, body, type] = member.post("/v1/transactions/batch", ledger::dump(batch));
    return status == 200 && body.find(R"("code")") == std::string::npos;
  }));
  const ledger::Checkpoint last = member.checkpoint();
  EXPECT_EQ(last.size, transactions + 1);
  EXPECT_GT(member.text("/tile/entries/000").size(), 1'500'000);
  for (std::size_t i = 0; i < Cluster::size; ++i) EXPECT_TRUE(reaches(cluster[i], last));
}

TEST_F(Members, EtcdKeepsOnlyWhatAMajorityLacksAndPeersHaveTheRest) {
  Player player(1, cluster.start(0));
  for (int i = 0; i < 5; ++i) insist(cluster[0], player.next({evolve}));
  // The sequencer compacts after each round of trimming, so twice over it has had its chance to drop these.
  const auto is_compacted = [&](const std::string& revision) {
    return etcd.post("/v3/kv/range", R"({"key":"AA==","revision":")" + revision + "\"}").status != 200;
  };
  for (int round = 0; round < 2; ++round) {
    const auto now = ledger::parse_json(etcd.post("/v3/kv/range", R"({"key":"AA=="})").body).value();
    insist(cluster[0], player.next({evolve}));
    ASSERT_TRUE(eventually([&] { return is_compacted(now.at("header").at("revision")); }));
  }
  EXPECT_EQ(etcd.batches(), 7);

  cluster.start(1);
  ASSERT_TRUE(eventually([&] { return etcd.batches() == 0; }));
  const ledger::Checkpoint last = cluster[0].checkpoint();
  cluster[0].kill();
  EXPECT_TRUE(reaches(cluster.start(2), last));
  EXPECT_THAT(cluster[2].process().err(), HasSubstr("from " + cluster.url(1)));
  EXPECT_EQ(insist(cluster[2], player.next({evolve})).index, 8);
  EXPECT_EQ(audit(cluster.data(2)), "ok");
}

TEST_F(Members, WithoutEtcdWritesArePutOffAndReadsGoOn) {
  cluster.start();
  Player player(1, cluster[0]);
  insist(cluster[0], player.next({evolve}));
  const ledger::Checkpoint last = cluster[0].checkpoint();
  for (std::size_t i = 0; i < Cluster::size; ++i) ASSERT_TRUE(reaches(cluster[i], last));
  const std::size_t sequencer = cluster.sequencer();
  etcd.kill(0);

  const auto move = player.next({evolve});
  EXPECT_TRUE(cluster[sequencer].submit(move).error().is(ledger::RequestError::unavailable));
  cluster[1].restart();
  for (std::size_t i = 0; i < Cluster::size; ++i) {
    EXPECT_THAT(trouble_of(cluster.url(i), "etcd"), HasSubstr("quorum"));
    EXPECT_EQ(cluster[i].text("/checkpoint"), last.note);
  }
  etcd.start();
  EXPECT_EQ(insist(cluster[1], move).index, 2);
}

TEST(Converting, ASingleNodesLedgerBecomesAClustersWithItsHistory) {
  Etcd etcd(1);
  etcd.start();
  Cluster cluster(etcd);
  const Flags keyed{"--log-key", cluster.data(0) + ".key"};
  Node single(keyed + Flags{"--origin", "example.org/life"}, cluster.data(0));
  Player player(1, single);
  const auto early = player.next({evolve});
  insist(single, early);
  single.stop();

  for (std::size_t i = 0; i < Cluster::size; ++i) ASSERT_TRUE(becomes_healthy(cluster.start(i).url()));
  EXPECT_TRUE(insist(cluster[2], early).duplicate);
  EXPECT_EQ(insist(cluster[1], player.next({evolve})).index, 2);
  const ledger::Checkpoint last = cluster[1].checkpoint();
  for (std::size_t i = 0; i < Cluster::size; ++i) {
    EXPECT_TRUE(reaches(cluster[i], last));
    EXPECT_EQ(cluster[i].stop().status, 0);
    EXPECT_EQ(audit(cluster.data(i)), "ok");
  }

  // A folder that went on alone is ahead of etcd, and may not come back in.
  single.restart();
  player.play(single, {evolve});
  single.stop();
  ASSERT_TRUE(becomes_healthy(cluster.start(1).url()));
  support::Process ahead(cluster.command(0));
  EXPECT_TRUE(logs(ahead, "agreed in etcd"));
}

TEST_F(Members, AFolderOfAnotherLedgerOrAWrongKeyIsRefused) {
  ASSERT_TRUE(becomes_healthy(cluster.start(0).url()));
  Node({"--log-key", cluster.data(1) + ".key"}, cluster.data(1)).stop();
  support::Process foreign(cluster.command(1));
  EXPECT_TRUE(logs(foreign, "another ledger than the cluster's"));

  support::write(cluster.data(2) + ".key", support::key_from(5).to_pem());
  const support::Finished refused = support::run(cluster.command(2));
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("is not the log key"));
}

TEST_F(Members, AfterEtcdIsLostOnlyACurrentFolderStartsItAgain) {
  Player player(1, cluster.start(0));
  cluster[0].stop();
  fs::copy(cluster.data(0), cluster.data(0) + ".old");
  insist(cluster.start(0), player.next({evolve}));
  etcd.wipe();
  etcd.start();
  EXPECT_THAT(trouble_of(cluster.url(0), "no longer"), HasSubstr("etcd no longer holds this ledger"));
  cluster[0].stop();

  fs::rename(cluster.data(0), cluster.data(0) + ".current");
  {
    support::Process empty(cluster.command(0));
    EXPECT_TRUE(logs(empty, "waiting for a member that holds it"));
  }
  fs::rename(cluster.data(0) + ".old", cluster.data(0));
  {
    support::Process old(cluster.command(0));
    EXPECT_TRUE(logs(old, "is behind"));
  }
  fs::remove_all(cluster.data(0));
  fs::rename(cluster.data(0) + ".current", cluster.data(0));
  EXPECT_EQ(insist(cluster.start(0), player.next({evolve})).index, 2);
}

}  // namespace
}  // namespace rig
