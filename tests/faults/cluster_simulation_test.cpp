// Three members on a real etcd, while players keep moving: partitions, pauses, lost replies, storage faults
// and power cuts, alone and on top of each other. The seed sets the troubles and the players' choices, and
// the threads' timing is the machine's.

#include <csignal>
#include <nlohmann/json.hpp>
#include <random>

#include "tests/faults/machine.hpp"
#include "tests/faults/seeds.hpp"
#include "tests/support/rig.hpp"

namespace faults {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t member_count = 3;

struct Member {
  explicit Member(const rig::Etcd& etcd) : to_etcd(etcd.port(0)) {
    require(support::key_from(7000).save_new(keys / "log.key"), "the folder is new");
    machine.options.log_key = keys / "log.key";
    machine.options.listen = port.address();
    machine.options.advertise = from_peers.url();
    machine.options.etcd.urls = to_etcd.url();
  }

  void heal() {
    for (rig::Wire* wire : {&to_etcd, &from_peers}) {
      wire->set_cut(false);
      wire->set_losing_replies(false);
    }
    machine.disk.repair();
    if (!machine.running()) machine.start();
  }

  [[nodiscard]] bool leads() const {
    return machine.running() && machine.get("/v1/ledger").body.find(R"("leads":true)") != std::string::npos;
  }

  support::TempFolder keys;
  rig::Port port;
  rig::Wire to_etcd;
  rig::Wire from_peers{port.number()};
  Machine machine;
};

/// Sends each move to one member after another until one answers, so that copies of it race.
class SimulatedPlayer {
 public:
  SimulatedPlayer(std::uint64_t number, std::uint64_t seed, const Hash& ledger_id,
                  std::vector<std::string> urls)
      : player_(number, ledger_id),
        random_(seed),
        urls_(std::move(urls)),
        thread_([this](const std::stop_token& stop) {
          while (!stop.stop_requested()) play(player_.next({contract::Evolve{}}));
        }) {}
  ~SimulatedPlayer() { giving_up_ = true; }

  /// Waits for the last move's answer. Only then may `outcomes` be read.
  void finish() { thread_ = {}; }

  std::atomic<std::size_t> moves = 0;
  std::vector<Outcome> outcomes;

 private:
  void play(const ledger::SignedTransaction& move) {
    for (const std::size_t before = moves; moves == before && !giving_up_;
         std::this_thread::sleep_for(10ms)) {
      std::ignore = failure_of([&] {
        client::Http http(urls_[random_() % urls_.size()], {.timeout = 700ms});
        const client::Http::Reply reply = http.post("/v1/transactions", ledger::dump(ledger::to_json(move)));
        if (reply.status == 503) return;
        const ledger::Json json = ledger::parse_json(reply.body).value();
        outcomes.push_back(reply.status == 200 ? Outcome(ledger::receipt_from_json(json).value())
                                               : fail_with(ledger::problem_from_json(json).value()));
        ++moves;
      });
    }
  }

  support::Player player_;
  std::mt19937_64 random_;
  std::vector<std::string> urls_;
  std::atomic<bool> giving_up_ = false;
  std::jthread thread_;
};

class ClusterSimulation {
 public:
  explicit ClusterSimulation(std::uint64_t seed) : seed_(seed), random_(seed) {
    // So that a lease lasts one second, and most troubles outlast it.
    etcd_.more_flags = {"--heartbeat-interval=20", "--election-timeout=200"};
    etcd_.start();
    std::vector<std::string> urls;
    while (members_.size() < member_count) {
      members_.emplace_back(etcd_).machine.start();
      urls.push_back(members_.back().port.url());
    }
    while (players_.size() < 4)
      players_.emplace_back(players_.size(), random_(), members_[0].machine.genesis().id(), urls);
  }
  ~ClusterSimulation() {
    for (Member& member : members_) member.machine.disk.repair();
  }

  void run(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      await_moves();
      for (std::uint64_t troubles = 1 + random_() % 3; troubles > 0; --troubles) {
        trouble(victim());
        watch_for(std::chrono::milliseconds(random_() % 2000));
      }
      etcd_.signal(0, SIGCONT);
      for (Member& member : members_) member.heal();
    }
    await_moves();

    std::uint64_t entries = 1;
    for (SimulatedPlayer& player : players_) {
      player.finish();
      entries += player.moves;
      for (const Outcome& outcome : player.outcomes) {
        require(outcome.has_value(), "no move is refused: " + (outcome ? "" : outcome.error().detail));
        promises_.note(outcome);
      }
    }
    for (const Member& member : members_) {
      require(support::eventually([&] { return member.machine.checkpoint().size == entries; }),
              "each member holds each move once");
      promises_.note(member.machine);
    }
    for (const Member& member : members_) promises_.expect_kept_by(member.machine);
    fmt::print("seed {}: {} entries, {} changes of sequencer\n", seed_, entries, changes_);
  }

 private:
  /// Mostly the sequencer.
  Member& victim() {
    Member& any = members_[random_() % member_count];
    return random_() % 3 != 0 && leader_ != nullptr ? *leader_ : any;
  }

  void trouble(Member& member) {
    const std::uint64_t dice = random_();
    switch (random_() % 8) {
      case 0:
        return member.to_etcd.set_cut(true);
      case 1:
        return member.from_peers.set_cut(true);
      case 2:
        return member.to_etcd.set_losing_replies(true);
      case 3:
        return member.from_peers.set_losing_replies(true);
      case 4:  // A pause: nothing comes in, goes out or is stored, and afterwards all of it happens late.
        member.to_etcd.set_cut(true);
        member.from_peers.set_cut(true);
        return member.machine.disk.hang();
      case 5:
        return etcd_.signal(0, SIGSTOP);
      case 6:  // Not death, which only a restart repairs.
        return member.machine.disk.plan(every_fault[dice % 3], dice / 3 % 30);
      default:  // It cannot give up its lease.
        member.to_etcd.set_cut(true);
        return member.machine.cut_power(
            dice % 2 == 0 ? FaultyDisk::Unsynced::dropped : FaultyDisk::Unsynced::torn, dice);
    }
  }

  void look() {
    for (Member& member : members_) {
      if (member.machine.running()) promises_.note(member.machine);
      if (!member.leads() || (leader_ != nullptr && leader_->leads())) continue;
      changes_ += leader_ != nullptr ? 1 : 0;
      leader_ = &member;
    }
  }

  void watch_for(std::chrono::milliseconds time) {
    for (const auto end = std::chrono::steady_clock::now() + time; std::chrono::steady_clock::now() < end;) {
      look();
      std::this_thread::sleep_for(20ms);
    }
  }

  void await_moves() {
    for (const SimulatedPlayer& player : players_) {
      const std::size_t before = player.moves;
      require(support::eventually([&] { return look(), player.moves >= before + 2; }),
              "a healed cluster takes moves");
    }
  }

  std::uint64_t seed_;
  std::mt19937_64 random_;
  rig::Etcd etcd_{1};
  std::deque<Member> members_;
  std::deque<SimulatedPlayer> players_;
  Promises promises_;
  Member* leader_ = nullptr;
  int changes_ = 0;
};

TEST(ClusterSimulation, NeverForksAndLosesNoReceipt) {
  for_each_seed([](std::uint64_t seed) { ClusterSimulation(seed).run(6); });
}

}  // namespace
}  // namespace faults
