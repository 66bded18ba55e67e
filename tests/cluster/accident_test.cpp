// Replicas and members whose own disk is damaged, or was put back from an old copy.

#include <gmock/gmock.h>

#include "ledger/log/guard_file.hpp"
#include "tests/support/rig.hpp"

namespace rig {
namespace {

namespace fs = std::filesystem;
using support::Node;
using support::Player;
using testing::HasSubstr;
using testing::Not;

const std::vector<ledger::Call> one_step{contract::Evolve{}};

enum class Mishap { flipped_board, stale_row };

struct OwnDamage : testing::TestWithParam<Mishap> {
  /// Leaves the node stopped, one entry on. A stale row has a sound checksum, so only a replay shows it.
  static void befall(Node& victim, const std::function<ledger::Checkpoint()>& play) {
    victim.stop();
    fs::copy_file(victim.data() + "/ledger.db", victim.data() + "/earlier.db");
    victim.restart();
    ASSERT_TRUE(reaches(victim, play()));
    victim.stop();
    support::tamper(victim.data(),
                    GetParam() == Mishap::flipped_board
                        ? "UPDATE games SET board = CAST(x'01' || substr(board, 2) AS BLOB) WHERE game = -1"
                        : "ATTACH '" + victim.data() +
                              "/earlier.db' AS earlier; REPLACE INTO games SELECT * FROM earlier.games");
  }

  static void expect_to_blame_itself(Node& victim) {
    // The public is not told the folder's path.
    const std::string remedy = "`lifeledgerd --data DIR --rebuild`";
    EXPECT_THAT(trouble_of(victim.url(), remedy),
                HasSubstr(GetParam() == Mishap::flipped_board ? "fails its checksum" : "table games"));
    EXPECT_THAT(victim.process().err(),
                testing::AllOf(HasSubstr("--data " + victim.data() + " --rebuild"),
                               Not(HasSubstr("bad_entry")), Not(HasSubstr("not the cluster's"))));
    EXPECT_THAT(Player(9, victim).attempt(victim, one_step).error().detail,
                testing::AllOf(HasSubstr(remedy), Not(HasSubstr(victim.data()))));
    EXPECT_FALSE(fs::exists(victim.data() + "/evidence"));

    EXPECT_EQ(victim.stop().status, 0);
    EXPECT_THAT(lifeledgerd({"--data", victim.data(), "--rebuild"}).err,
                HasSubstr("the old tables were damaged"));
    victim.restart();
  }
};

TEST_P(OwnDamage, AReplicaBlamesItselfAndNotItsUpstream) {
  Node origin;
  Node replica({"--follow", origin.url()});
  Player player(1, origin);
  const auto play = [&] {
    player.play(origin, one_step);
    return origin.checkpoint();
  };
  befall(replica, play);
  const ledger::Checkpoint last = play();
  replica.restart();
  expect_to_blame_itself(replica);
  EXPECT_TRUE(reaches(replica, last));
}

TEST_P(OwnDamage, AMemberBlamesItselfAndTheOthersPlayOn) {
  Etcd etcd(1);
  etcd.start();
  Cluster cluster(etcd);
  cluster.start();
  Player player(1, cluster[0]);
  const auto play = [&] {
    insist(cluster[0], player.next(one_step));
    return cluster[0].checkpoint();
  };
  befall(cluster[2], play);
  const ledger::Checkpoint last = play();
  cluster[2].restart();
  expect_to_blame_itself(cluster[2]);
  EXPECT_TRUE(reaches(cluster[2], last));
  EXPECT_EQ(audit(cluster.data(2)), "ok");
}

INSTANTIATE_TEST_SUITE_P(Disk, OwnDamage, testing::Values(Mishap::flipped_board, Mishap::stale_row),
                         [](const auto& trial) {
                           return trial.param == Mishap::stale_row ? "stale_row" : "flipped_board";
                         });

/// Member 0 has signed three entries. Then etcd and its folder were put back to two, and its guard was not.
struct OldCluster : testing::Test {
  void SetUp() override {
    etcd.start();
    Player player(1, cluster.start(0));
    insist(cluster[0], player.next(one_step));
    cluster[0].stop();
    etcd.back_up();
    fs::copy(cluster.data(0), cluster.data(1));

    etcd.start();
    insist(cluster.start(0), player.next(one_step));
    signed_last = cluster[0].checkpoint();
    key = cluster[0].genesis().key;
    cluster[0].stop();
    etcd.put_back();
    fs::rename(cluster.data(0), newest());
    fs::copy(cluster.data(1), cluster.data(0));
  }

  [[nodiscard]] std::string newest() const { return cluster.data(0) + ".newest"; }

  void expect_to_sign_nothing(const Node& member, const std::string& because) {
    EXPECT_THAT(trouble_of(member.url(), because), HasSubstr("would fork the log"));
    EXPECT_EQ(member.checkpoint().size, 2);
    EXPECT_EQ(ledger::GuardFile(cluster.data(0) + ".key", key).read().value(), signed_last);
  }

  Etcd etcd{1};
  Cluster cluster{etcd};
  ledger::Checkpoint signed_last;
  ledger::VerifierKey key;
};

TEST_F(OldCluster, AMemberRefusesUntilItIsCaughtUpAsItSays) {
  Node& early = cluster.start(0);
  etcd.start();
  expect_to_sign_nothing(early, "the cluster is behind");
  EXPECT_FALSE(Player(2, early).attempt(early, one_step));
  early.stop();

  const support::Finished refused = support::run(cluster.command(0));
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("the log key has signed 3"), HasSubstr("--restore")));

  ASSERT_EQ(lifeledgerd({"--data", cluster.data(0), "--restore", newest()}).status, 0);
  etcd.wipe();
  etcd.start();
  Node& repaired = cluster.start(0);
  EXPECT_EQ(insist(repaired, Player(2, repaired).next(one_step)).index, 3);
}

TEST_F(OldCluster, AMemberSignsNoPartOfAForkThatAnUnguardedOneMade) {
  etcd.start();
  cluster.more_flags = {"--confirm-newest", "2"};
  Player rival(2, cluster.start(1));
  for (int i = 0; i < 3; ++i) insist(cluster[1], rival.next(one_step));
  expect_to_sign_nothing(cluster.start(0), "another history");
  cluster[0].stop();

  // Nor does it start on a copy of that fork, whose checkpoint would take the guard's place.
  ASSERT_EQ(lifeledgerd({"--data", cluster.data(0), "--restore", cluster.url(1)}).status, 0);
  etcd.kill(0);
  EXPECT_THAT(support::run(cluster.command(0)).err, HasSubstr("another history"));
}

TEST_F(OldCluster, AFolderThatAloneIsOldCatchesUpPastItsGuard) {
  etcd.wipe();
  etcd.start();
  fs::remove_all(cluster.data(1));
  fs::copy(newest(), cluster.data(1));
  cluster.more_flags = {"--confirm-newest", "3"};
  ASSERT_TRUE(becomes_healthy(cluster.start(1).url()));
  ASSERT_TRUE(becomes_healthy(cluster.start(0).url()));
  EXPECT_TRUE(reaches(cluster[0], signed_last));
}

}  // namespace
}  // namespace rig
