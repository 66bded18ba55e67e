// The accidents by which an honest operator could sign a second history.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "ledger/store/writer.hpp"
#include "tests/e2e/user.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/socket.hpp"

namespace rig {
namespace {

namespace fs = std::filesystem;
using support::Finished;
using support::Launch;
using support::Message;
using support::Node;
using support::Player;
using testing::AllOf;
using testing::HasSubstr;

const std::vector<ledger::Call> a_step{contract::Evolve{}};

void copy_all(const std::string& from, const std::string& to) {
  fs::copy(from, to, fs::copy_options::recursive);
}

Message move_showing(const Node& node, const Player& player, const std::string& note) {
  return support::exchange(node.port(), "POST", "/v1/transactions",
                           "Lifeledger-Checkpoint: " + ledger::to_base64(note) + "\r\n",
                           support::body_of(player.sign(a_step)));
}

/// A node with default settings on a machine of its own, which has a data folder and a user's state folder.
struct Machines : testing::Test {
  Machines() { ann.type("evolve"); }

  [[nodiscard]] Launch on(const std::string& machine) const {
    return {.environment = {"XDG_STATE_HOME=" + (folder / (machine + "/state"))}};
  }

  /// For a start that is to be refused.
  [[nodiscard]] std::string refusal(const std::string& machine, const std::string& data,
                                    const Flags& more = {}) const {
    const Finished finished = support::run(
        Flags{support::program("lifeledgerd"), "--data", folder / data, "--listen", "127.0.0.1:0"} + more,
        on(machine));
    EXPECT_EQ(finished.status, 1) << finished.err;
    return finished.err;
  }

  void restore(const std::string& data, const std::string& source) const {
    const Finished restored = lifeledgerd({"--data", folder / data, "--restore", source});
    ASSERT_EQ(restored.status, 0) << restored.err;
  }

  void remove_guards() const {
    fs::remove_all(folder / "a/state");
    fs::remove(fmt::format("{}/log.key.{}.checkpoint", node.data(), key.id().hex()));
  }

  /// Snapshots the machine at 2 entries, lets Ann make the third, and puts the snapshot back.
  void roll_back() {
    node.stop();
    copy_all(folder / "a", folder / "snapshot");
    node.restart();
    ann.type("evolve");
    newest = node.checkpoint();
    ann.type(fmt::format("export {} newest", node.url()));
    node.stop();
    fs::remove_all(folder / "a");
    copy_all(folder / "snapshot", folder / "a");
    node.restart();
  }

  support::TempFolder folder;
  Node node{{}, folder / "a/data", on("a")};
  const ledger::VerifierKey key = node.key();
  const support::User ann{node.url(), 1};
  ledger::Checkpoint newest;
};

TEST_F(Machines, ARestoreSignsOnlyOnceItsSizeIsConfirmed) {
  ann.type(fmt::format("export {} backup", node.data()));
  const Flags keyed{"--log-key", folder / "log.key"};
  fs::copy(node.data() + "/log.key", folder / "log.key");
  node.stop();
  restore("b/data", ann.path("backup"));

  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_THAT(refusal("b", "b/data", keyed),
                AllOf(HasSubstr("no guard"), HasSubstr("--restore"), HasSubstr("--succeed"),
                      HasSubstr("--confirm-newest 2")));
  Node({"--read-only"}, folder / "b/data", on("b")).stop();
  EXPECT_THAT(refusal("b", "b/data", keyed + Flags{"--confirm-newest", "3"}),
              HasSubstr("does not match that size"));

  const Flags confirming = keyed + Flags{"--confirm-newest", "2"};
  Node restored(confirming, folder / "b/data", on("b"));
  Player bo(2, restored);
  bo.play(restored, a_step);
  restored.restart();
  restored.restart(keyed);
  EXPECT_EQ(bo.play(restored, a_step).index, 3);
  restored.stop();

  // The flag that was left behind does not let the old backup past a guard.
  restore("b/again", ann.path("backup"));
  EXPECT_THAT(refusal("b", "b/again", confirming), HasSubstr("is behind"));
}

TEST_F(Machines, NeitherAReplicaNorACopiedDatabaseSignsUnconfirmed) {
  Node({"--follow", node.url()}, folder / "b/replica", on("b")).stop();
  node.stop();
  fs::create_directory(folder / "b/bare");
  fs::copy(node.data() + "/ledger.db", folder / "b/bare");
  fs::copy(node.data() + "/log.key", folder / "b/log.key");
  const Flags keyed{"--log-key", folder / "b/log.key"};
  for (const char* data : {"b/replica", "b/bare"})
    EXPECT_THAT(refusal("b", data, keyed), HasSubstr("no guard"));

  const Node replica(keyed + Flags{"--confirm-newest", "2"}, folder / "b/replica", on("b"));
  EXPECT_EQ(Player(2, replica).play(replica, a_step).index, 2);
}

TEST_F(Machines, AGuardThatWasLeftBehindDoesNotVouchForALongerCopy) {
  fs::copy(node.data() + "/log.key", folder / "log.key");
  const Flags keyed{"--log-key", folder / "log.key"};
  restore("b/drill", node.url());
  Node(keyed + Flags{"--confirm-newest", "2"}, folder / "b/drill", on("b")).stop();

  ann.type("evolve");
  restore("b/data", node.url());
  EXPECT_THAT(refusal("b", "b/data", keyed), HasSubstr("--confirm-newest 3"));
}

TEST_F(Machines, AnOldCopyOfTheFolderIsRefusedAndTheNewestMayMove) {
  node.stop();
  copy_all(node.data(), folder / "a/copy");
  node.restart();
  ann.type("evolve");
  node.stop();
  EXPECT_THAT(refusal("a", "a/copy"), AllOf(HasSubstr("is behind"), HasSubstr(folder / "a/state")));

  Player bo(2, ledger::Writer(node.data() + "/ledger.db").lineage().id());
  std::string data = node.data();
  for (const std::string machine : {"a", "b", "a"}) {
    const std::string moved = folder / fmt::format("moved-{}", bo.nonce());
    fs::rename(std::exchange(data, moved), moved);
    Node there({}, moved, on(machine));
    bo.play(there, a_step);
    there.stop();
  }
  EXPECT_EQ(audit(data), "ok");
}

TEST_F(Machines, ASecondNodeWithTheKeyIsRefusedWhileTheFirstRuns) {
  restore("a/second", node.url());
  const Flags keyed{"--log-key", node.data() + "/log.key"};
  EXPECT_THAT(refusal("b", "a/second", keyed), HasSubstr("another node is signing"));
  fs::copy(node.data() + "/log.key", folder / "a/second");
  EXPECT_THAT(refusal("a", "a/second"), HasSubstr("another node is signing"));

  EXPECT_EQ(
      Node(keyed + Flags{"--origin", "example.org/other"}, folder / "a/other", on("a")).checkpoint().size, 1);
  node.kill();
  EXPECT_EQ(Node(keyed, folder / "a/second", on("a")).checkpoint().size, 2);
}

TEST_F(Machines, AFolderThatHasLostItsGuardsMustBeConfirmed) {
  node.stop();
  remove_guards();
  EXPECT_THAT(refusal("a", "a/data"), HasSubstr("no guard"));
}

TEST_F(Machines, GuardsThatCannotBeWrittenAreLoggedAndStopNoNode) {
  support::write(folder / "file", "");
  Node stateless({}, folder / "b/data", {.environment = {"XDG_STATE_HOME=" + (folder / "file")}});
  EXPECT_TRUE(logs(stateless.process(), "the second guard checkpoint is not kept"));
  Player(2, stateless).play(stateless, a_step);

  // As in a container whose key is on a read-only mount, and whose home is new at each start.
  Node contained({"--guard-folder", folder / "file"});
  EXPECT_TRUE(logs(contained.process(), "--guard-folder"));
  Player bo(2, contained);
  bo.play(contained, a_step);
  contained.restart();
  EXPECT_EQ(bo.play(contained, a_step).index, 2);
}

TEST_F(Machines, AFolderOfAnEarlierReleaseGetsItsGuardsAtFirstStart) {
  for (const std::string release : {"release-1", "release-2"}) {
    const std::string data = folder / release;
    copy_all(support::source_folder() / "tests/fixtures" / release / "data", data);
    const auto remove_guard = [&] {
      for (const fs::path& file : fs::directory_iterator(data)) {
        if (file.extension() == ".checkpoint") return fs::remove(file);
      }
      return false;
    };
    ASSERT_TRUE(remove_guard());
    support::write(folder / "empty.policy", "quorum none\n");
    const Flags flags{"--policy", folder / "empty.policy"};
    Node(flags, data, on(release + "-machine")).stop();

    EXPECT_TRUE(remove_guard()) << release;
    EXPECT_THAT(refusal("b", release, flags), HasSubstr("no guard"));
    EXPECT_EQ(Node(flags, data, on(release + "-machine")).get("/healthz").status, 200);
  }
}

TEST_F(Machines, AReturningPlayerStopsASnapshotUntilItHasCaughtUp) {
  roll_back();
  EXPECT_THAT(ann.complaint("evolve", 1), AllOf(HasSubstr("rolled_back"), HasSubstr("old copy")));
  for (int start = 0; start < 2; ++start) {
    EXPECT_THAT(node.get("/healthz").body,
                AllOf(HasSubstr("checkpoint of 3 entries"), HasSubstr("--restore")));
    EXPECT_TRUE(logs(node.process(), "signs and stores nothing more"));
    EXPECT_THAT(support::User(node.url(), 3).complaint("evolve", 1), HasSubstr("rolled_back"));
    EXPECT_EQ(support::outcome_of(Player(2, node).attempt(node, a_step)), "unavailable");
    EXPECT_EQ(node.checkpoint().size, 2);
    node.kill();
    node.restart();
  }

  node.stop();
  restore("a/data", ann.path("newest"));
  node.restart();
  EXPECT_EQ(support::at(ann.json("evolve"), "/receipts/0/index"), "3");
}

TEST_F(Machines, APlayerShowsWhatItSawAtAnotherAddressAndAReplicaPassesItOn) {
  roll_back();
  const Node replica({"--follow", node.url()});
  EXPECT_THAT(ann.complaint("evolve --node " + replica.url(), 1), HasSubstr("rolled_back"));
  EXPECT_EQ(node.get("/healthz").status, 503);
  EXPECT_EQ(replica.get("/healthz").status, 200);
}

TEST_F(Machines, ACheckpointOfAnotherHistoryStopsANodeThatHasGrownPastIt) {
  roll_back();
  Player bot(2, node);
  for (int i = 0; i < 2; ++i) bot.play(node, a_step);
  EXPECT_EQ(move_showing(node, bot, newest.note).status(), 409);
  node.restart();
  EXPECT_FALSE(bot.attempt(node, a_step));
}

TEST_F(Machines, ACheckpointThatDoesNotVerifyOrIsInTheLogChangesNothing) {
  const std::string earlier = node.checkpoint().note;
  const ledger::TreeHead ahead{99, ledger::Hash{}};
  const auto own_key = ledger::SigningKey::load(node.data() + "/log.key");
  Player bo(2, node);
  for (const std::string& note :
       {earlier, earlier, std::string("junk"), support::edited(earlier, "\n2\n", "\n99\n"),
        ledger::sign_checkpoint(ahead, key.name, support::key_from(5)).note,
        ledger::sign_checkpoint(ahead, "example.org/other", own_key).note}) {
    EXPECT_EQ(move_showing(node, bo, note).status(), 200) << note;
    bo.advance();
  }
  EXPECT_EQ(node.get("/healthz").status, 200);
}

TEST_F(Machines, AReplicaThatLagsIsNotStopped) {
  Wire wire(node.port());
  const Node replica({"--follow", wire.url()});
  wire.set_cut(true);
  ann.type("evolve");
  const std::string ahead = node.checkpoint().note;
  const Player bo(2, node);
  std::jthread player([&] { EXPECT_NE(move_showing(replica, bo, ahead).status(), 409); });
  wire.set_cut(false);
  player.join();
  EXPECT_EQ(move_showing(replica, bo, ahead).status(), 200);
  EXPECT_EQ(replica.get("/healthz").status, 200);
}

struct GuardedMembers : testing::Test {
  GuardedMembers() { etcd.start(); }

  /// At its start or, if etcd is slow to answer, afterwards.
  bool refuses(std::size_t member, const std::string& words) {
    support::Process process(cluster.command(member));
    return support::eventually([&] { return support::mentions(process.err(), words); });
  }

  Etcd etcd{1};
  Cluster cluster{etcd};
};

TEST_F(GuardedMembers, AFolderWithNoGuardJoinsARunningClusterButStartsNone) {
  Player ann(1, cluster.start(0));
  insist(cluster[0], ann.next(a_step));
  for (const std::size_t member : {1, 2})
    ASSERT_EQ(lifeledgerd({"--data", cluster.data(member), "--restore", cluster.url(0)}).status, 0);
  ASSERT_TRUE(becomes_healthy(cluster.start(1).url()));
  // Etcd goes on listing them for a while.
  for (const std::size_t member : {0, 1}) cluster[member].kill();

  for (int start = 0; start < 2; ++start) {
    EXPECT_THAT(trouble_of(cluster.start(2).url(), "no guard"), HasSubstr("no other member is up"));
    cluster[2].stop();
  }
  etcd.wipe();
  etcd.start();
  EXPECT_TRUE(refuses(2, "--confirm-newest 2"));
  cluster.more_flags = {"--confirm-newest", "2"};
  EXPECT_EQ(insist(cluster.start(2), ann.next(a_step)).index, 2);
}

TEST_F(GuardedMembers, OneThatIsCutOffAndLagsIsNotStopped) {
  cluster.start();
  const std::size_t deposed = cluster.sequencer();
  const Node& other = cluster[(deposed + 1) % 3];
  cluster.set_cut(deposed, true);
  Player ann(1, other);
  insist(other, ann.next(a_step));
  const std::string ahead = other.checkpoint().note;
  EXPECT_EQ(move_showing(cluster[deposed], ann, ahead).status(), 503);
  cluster.set_cut(deposed, false);
  EXPECT_TRUE(support::eventually([&] {
    const int status = move_showing(cluster[deposed], ann, ahead).status();
    EXPECT_NE(status, 409);
    return status != 503;
  }));
  for (std::size_t member = 0; member < Cluster::size; ++member)
    EXPECT_TRUE(becomes_healthy(cluster.url(member)));
}

TEST_F(GuardedMembers, AllStopWhenOneIsShownWhatTheClusterHasLost) {
  cluster.start();
  const ledger::VerifierKey key = cluster[0].key();
  const std::string lost = ledger::sign_checkpoint({5, ledger::Hash{}}, key.name,
                                                   ledger::SigningKey::load(cluster.data(0) + ".key"))
                               .note;
  const Player ann(1, cluster[0]);
  EXPECT_EQ(move_showing(cluster[(cluster.sequencer() + 1) % 3], ann, lost).status(), 409);
  for (std::size_t member = 0; member < Cluster::size; ++member) {
    EXPECT_FALSE(cluster[member].submit(ann.sign(a_step)));
    EXPECT_THAT(trouble_of(cluster.url(member), "old copy"), HasSubstr("checkpoint of 5 entries"));
    EXPECT_EQ(cluster[member].checkpoint().size, 1);
  }

  for (std::size_t member = 0; member < Cluster::size; ++member) cluster[member].stop();
  etcd.wipe();
  etcd.start();
  for (std::size_t member = 0; member < Cluster::size; ++member)
    EXPECT_TRUE(refuses(member, "the log key has signed 5"));
}

}  // namespace
}  // namespace rig
