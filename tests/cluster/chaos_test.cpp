// Players submit throughout, while members and etcd fail one after another.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "ledger/log/tile_tree.hpp"
#include "ledger/store/data_folder.hpp"
#include "tests/support/rig.hpp"

namespace rig {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using support::eventually;

/// Plays at one member, sends the same bytes until it has a receipt, and keeps all that it is told.
class Bot {
 public:
  Bot(std::uint64_t seed, const ledger::Hash& ledger_id, const std::string& url)
      : player_(seed, ledger_id), http_(url, {.timeout = 10s}), thread_([this](const std::stop_token& stop) {
          while (!stop.stop_requested()) play(player_.next({contract::Evolve()}));
        }) {}
  ~Bot() { giving_up_ = true; }

  /// Waits for the last move's receipt. Only then may the lists be read.
  void finish() { thread_ = {}; }

  std::atomic<std::size_t> moves = 0;
  std::vector<ledger::Receipt> receipts;
  std::set<std::string> checkpoints;
  std::vector<std::string> surprises;

 private:
  void play(const ledger::SignedTransaction& move) {
    for (bool done = false; !done && !giving_up_; std::this_thread::sleep_for(20ms)) {
      try {
        if (const auto shown = http_.get("/checkpoint"); shown.status == 200) checkpoints.insert(shown.body);
        const auto [status, body, type] = http_.post("/v1/transactions", ledger::dump(ledger::to_json(move)));
        if (status == 503) continue;
        done = true;
        const auto receipt = ledger::receipt_from_json(ledger::parse_json(body).value_or(ledger::Json()));
        if (receipt && receipt->id == ledger::id_of(move.body)) {
          receipts.push_back(*receipt);
        } else {
          surprises.push_back(body);
        }
        ++moves;
      } catch (const ledger::IoError&) {
        continue;  // Its member is down.
      }
    }
  }

  support::Player player_;
  client::Http http_;
  std::atomic<bool> giving_up_ = false;
  std::jthread thread_;
};

struct Chaos : testing::Test {
  void SetUp() override {
    etcd.start();
    cluster.start();
    for (std::size_t i = 0; i < 2 * Cluster::size; ++i)
      bots.emplace_back(i, cluster[0].genesis().id(), cluster.url(i % Cluster::size));
    expect_progress("the start");
  }

  /// Every bot gets new receipts, but for those of a member that is out.
  void expect_progress(const std::string& after, std::size_t out = Cluster::size) {
    const auto started = Clock::now();
    std::vector<std::size_t> before(bots.size());
    std::ranges::transform(bots, before.begin(), [](const Bot& bot) { return bot.moves.load(); });
    for (std::size_t i = 0; i < bots.size(); ++i) {
      if (i % Cluster::size == out) continue;
      ASSERT_TRUE(eventually([&] { return bots[i].moves >= before[i] + 2; }))
          << "no writes after " << after << "\n"
          << cluster[i % Cluster::size].process().err();
    }
    fmt::print("every player had moved {:.1f} s after {}\n",
               std::chrono::duration<double>(Clock::now() - started).count(), after);
  }

  void expect_one_whole_history() {
    std::size_t moves = 0;
    for (Bot& bot : bots) {
      bot.finish();
      moves += bot.moves;
      EXPECT_THAT(bot.surprises, testing::IsEmpty());
    }
    ASSERT_TRUE(eventually([&] { return cluster[0].checkpoint().size > moves; }));
    const ledger::Checkpoint last = cluster[0].checkpoint();
    EXPECT_EQ(last.size, moves + 1);
    EXPECT_EQ(cluster[0].json("/v1/games/infinite").at("generation"), moves + 1);
    for (std::size_t i = 0; i < Cluster::size; ++i) {
      EXPECT_TRUE(reaches(cluster[i], last));
      EXPECT_EQ(audit(cluster.data(i)), "ok");
    }

    const ledger::VerifierKey key = cluster[0].genesis().key;
    ledger::DataFolder folder(cluster.data(0));
    ledger::TileTree tree(folder.log(), last);
    for (Bot& bot : bots) {
      for (ledger::Receipt& receipt : bot.receipts) {
        receipt.duplicate = false;
        ASSERT_EQ(folder.log().entry(receipt.index).receipt, receipt);
      }
      for (const std::string& note : bot.checkpoints)
        ASSERT_TRUE(tree.extends(ledger::open_checkpoint(note, key).value())) << note;
    }
  }

  Etcd etcd{3};
  Cluster cluster{etcd};
  std::deque<Bot> bots;
};

TEST_F(Chaos, MembersAreKilledFrozenRestartedAndCutOff) {
  std::size_t victim = cluster.sequencer();
  cluster[victim].kill();
  expect_progress("killing the sequencer", victim);
  cluster.start(victim);
  expect_progress("its restart");

  victim = cluster.sequencer();
  cluster[victim].process().signal(SIGSTOP);
  expect_progress("freezing the sequencer", victim);
  cluster[victim].process().signal(SIGCONT);
  expect_progress("its thaw");

  victim = cluster.sequencer();
  cluster.set_cut(victim, true);
  expect_progress("cutting the sequencer off from etcd", victim);
  EXPECT_THAT(trouble_of(cluster.url(victim), "etcd"), testing::HasSubstr("etcd is unreachable"));
  cluster.set_cut(victim, false);
  expect_progress("its return");

  victim = (cluster.sequencer() + 1) % Cluster::size;
  cluster[victim].kill();
  std::filesystem::remove_all(cluster.data(victim));
  expect_progress("losing another member with its disk", victim);
  cluster.start(victim);
  expect_progress("its replacement");

  victim = cluster.sequencer();
  EXPECT_EQ(cluster[victim].stop().status, 0);
  expect_progress("stopping the sequencer", victim);
  for (std::size_t i = 0; i < Cluster::size; ++i) cluster[i].kill();
  cluster.start();
  expect_progress("killing and restarting all");
  expect_one_whole_history();
}

TEST_F(Chaos, EtcdLosesItsLeaderAndThenItsQuorum) {
  const std::size_t frozen = etcd.leader();
  etcd.signal(frozen, SIGSTOP);
  expect_progress("freezing etcd's leader");
  etcd.signal(frozen, SIGCONT);
  expect_progress("its thaw");

  const std::size_t first = etcd.leader();
  etcd.kill(first);
  expect_progress("killing etcd's leader");

  const std::size_t second = (first + 1) % etcd.size();
  etcd.kill(second);
  support::Player late(99, cluster[0]);
  const auto move = late.next({contract::GiveLife{1, 0, 0}});
  for (std::size_t i = 0; i < Cluster::size; ++i) {
    EXPECT_THAT(trouble_of(cluster.url(i), "quorum"), testing::HasSubstr("quorum"));
    EXPECT_EQ(cluster[i].get("/v1/games/infinite").status, 200);
  }
  EXPECT_TRUE(cluster[0].submit(move).error().is(ledger::RequestError::unavailable));

  etcd.start(first);
  etcd.start(second);
  expect_progress("the quorum's return");
  expect_one_whole_history();
}

}  // namespace
}  // namespace rig
