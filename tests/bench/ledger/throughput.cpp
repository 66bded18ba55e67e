// Rates and latencies of a young ledger.

#include <fmt/core.h>

#include "tests/bench/ledger/peers.hpp"
#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"
#include "tests/support/rig.hpp"

namespace bench {
namespace {

constexpr Workload singles{.connections = 64, .requests_each = 500};
constexpr Workload batches{.connections = 16, .requests_each = 40, .transactions_per_request = 100};
constexpr Workload long_transactions{.connections = 64, .requests_each = 120, .calls_per_transaction = 64};
constexpr Workload one_player{.connections = 1, .requests_each = 1000};

struct Yardstick {
  std::string unit;
  std::function<double()> measure;
};
const Yardstick signatures{"verifications/s", verifications_per_second};

void compare(Report& report, const std::string& name, double ours, double old, const std::string& unit,
             double yardstick) {
  report.add(name + ", /s, against release 1", ours, "in release 1", old);
  if (unit.empty()) return;
  report.add(name + ", /s", ours, unit, yardstick);
  report.add(name + ", /s, in release 1", old, unit, yardstick);
}

/// This build, the yardstick and release 1 take turns, each on a machine that is otherwise idle.
void race(Report& report, const std::string& name, const Workload& workload, Subject& ours, Subject& old,
          const Yardstick& yardstick = {}) {
  const auto calls_per_second = [&](const Written& written) {
    return written.transactions_per_second * static_cast<double>(workload.calls_per_transaction);
  };
  const Written written = ours.write(workload);
  const auto ended = Clock::now();
  ours.settle();
  const double settling_seconds = seconds_since(ended);
  const double measured = yardstick.measure ? yardstick.measure() : 0;
  compare(report, name, calls_per_second(written), calls_per_second(old.write(workload)), yardstick.unit,
          measured);
  report.add(name + ", p50 ms", written.timings.percentile_ms(0.5));
  report.add(name + ", p99 ms", written.timings.percentile_ms(0.99));
  report.add(name + ", then until sealed and scored, s", settling_seconds);
}

/// From the kill of the sequencer to the receipt of a move that is sent to another member just then.
void measure_failover(Report& report, std::size_t rounds) {
  rig::Etcd etcd(3);
  etcd.start();
  rig::Cluster cluster(etcd);
  cluster.start();
  support::Player player(1, cluster[0]);
  for (std::size_t round = 0; round < rounds; ++round) {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    const std::size_t victim = cluster.sequencer();
    const auto start = Clock::now();
    cluster[victim].kill();
    rig::insist(cluster[(victim + 1) % rig::Cluster::size], player.next({contract::Evolve{}}));
    report.add("Failover after a kill, ms", 1000 * seconds_since(start));
    if (!rig::becomes_healthy(cluster.start(victim).url()))
      throw std::runtime_error("a member did not come back");
  }
}

}  // namespace

void measure_writes(std::size_t rounds, const support::Launch& release_1) {
  Report report;
  Subject ours;
  Subject old(release_1);
  Etcd etcd(1);
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto puts = [&] { return etcd.put(singles.connections, singles.requests_each).rate(); };
    race(report, "One evolve a request", singles, ours, old, {"etcd puts/s", puts});
    race(report, "100 transactions a request", batches, ours, old, signatures);
    race(report, "64 evolves a transaction", long_transactions, ours, old);
    race(report, "One player", one_player, ours, old);
    report.add("Bare SQLite commit, p50 ms", bare_commit_ms());
  }
  ours.audit(ours.node().data());
  report.print("Writes");
}

void measure_replays(std::size_t rounds, const support::Launch& release_1) {
  constexpr Workload filling{.connections = 50, .requests_each = 20, .transactions_per_request = 100};
  Subject ours;
  Subject old(release_1);
  for (Subject* subject : {&ours, &old}) subject->write(filling);
  ours.settle();

  Report report;
  const auto time = [&](const std::string& name, const std::function<Cost(Subject&)>& replay) {
    const auto rate_of = [&](Subject& subject) {
      return static_cast<double>(subject.size()) / replay(subject).seconds;
    };
    const double rate = rate_of(ours);
    const double yardstick = signatures.measure();
    compare(report, name, rate, rate_of(old), signatures.unit, yardstick);
  };
  for (std::size_t round = 0; round < rounds; ++round) {
    time("Audit of the data folder", [](Subject& subject) { return subject.audit(subject.node().data()); });
    time("Audit over HTTP", [](Subject& subject) { return subject.audit(subject.node().url()); });
    time("A replica catching up", &Subject::catch_up);
  }
  report.print("Replays of 100,000 entries");
}

void measure_reads(std::size_t rounds) {
  constexpr std::size_t connections = 64;
  constexpr std::size_t each = 1000;
  Subject subject;
  subject.write(batches);
  std::vector<Script> old_boards(connections, Script(each));
  std::uint64_t scattered = 0;
  for (Script& script : old_boards) {
    for (std::string& request : script)
      request =
          get_request(fmt::format("/v1/games/infinite/generations/{}", 1 + (scattered += 7919) % 32000));
  }
  const std::vector current_board(connections, Script(each, get_request("/v1/games/infinite")));

  Report report;
  const ConstantServer constant;
  for (std::size_t round = 0; round < rounds; ++round) {
    const double yardstick = constant.read(connections, each).rate();
    report.add("Current board, /s", run_load({subject.node().port()}, current_board).rate(),
               "constant replies/s", yardstick);
    report.add("Old boards, /s", run_load({subject.node().port()}, old_boards).rate(), "constant replies/s",
               yardstick);
  }
  report.print("Reads");
}

void measure_slow_disk(std::size_t rounds) {
  Report report;
  Subject quick;
  Subject slow(support::Launch{.environment = {"LD_PRELOAD=" SLOW_SYNC}});
  for (std::size_t round = 0; round < rounds; ++round) {
    const double usual = quick.write(batches).transactions_per_second;
    report.add("100 transactions a request, /s", slow.write(batches).transactions_per_second,
               "the usual disk's", usual);
    report.add("One evolve a request, /s",
               slow.write({.connections = 64, .requests_each = 100}).transactions_per_second);
  }
  slow.audit(slow.node().data());
  report.print("With 5 ms added to every sync");
}

void measure_cluster(std::size_t rounds, const support::Launch& release_1) {
  constexpr Workload one_each{.connections = 64, .requests_each = 120};
  Report report;
  Etcd etcd(3);
  Subject cluster(etcd.urls(), support::Launch());
  Subject old(etcd.urls(), release_1);
  for (Subject* subject : {&cluster, &old}) subject->write({.connections = 3, .requests_each = 10});
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto puts = [&] { return etcd.put(one_each.connections, one_each.requests_each).rate(); };
    race(report, "One evolve a request", one_each, cluster, old, {"etcd puts/s", puts});
    race(report, "100 transactions a request", {16, 6, 100}, cluster, old);
    race(report, "One player", {.connections = 1, .requests_each = 200}, cluster, old);
  }
  cluster.audit(cluster.node().url());
  measure_failover(report, rounds);
  report.print("Three members and three etcds");
}

}  // namespace bench
