// Rates and latencies of a new, small ledger.

#include <fmt/core.h>

#include "tests/bench/ledger/peers.hpp"
#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"
#include "tests/support/rig.hpp"

namespace bench {
namespace {

constexpr Workload long_transactions{.connections = 64, .requests_each = 120, .calls_per_transaction = 64};
constexpr Workload one_player{.connections = 1, .requests_each = 1000};

struct Baseline {
  std::string unit;
  std::function<double()> measure = [] { return 1.0; };
};
const Baseline signatures{"signature checks/s", verifications_per_second};

/// Measures the node and then the baseline, each while the machine is otherwise idle.
void time_workload(Report& report, const std::string& name, const Workload& workload, Subject& subject,
                   const Baseline& baseline = {}) {
  const Written written = subject.write(workload);
  const auto ended = Clock::now();
  subject.settle();
  const double settling_seconds = seconds_since(ended);
  report.add(name + ", calls/s",
             written.transactions_per_second * static_cast<double>(workload.calls_per_transaction),
             baseline.unit, baseline.measure());
  report.add(name + ", p50 ms", written.timings.percentile_ms(0.5));
  report.add(name + ", p99 ms", written.timings.percentile_ms(0.99));
  report.add(name + ", from the last receipt until sealed and scored, s", settling_seconds);
}

/// The time from killing the sequencer to the receipt for a move that is sent to another member at once.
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

void measure_writes(std::size_t rounds) {
  Report report;
  Subject subject;
  Etcd etcd(1);
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto puts = [&] { return etcd.put(singles.connections, singles.requests_each).rate(); };
    time_workload(report, "One evolve per request", singles, subject, {"etcd puts/s", puts});
    time_workload(report, "100 transactions per request", batches, subject, signatures);
    time_workload(report, "64 evolves per transaction", long_transactions, subject);
    time_workload(report, "One player", one_player, subject);
    report.add("Bare SQLite commit, p50 ms", bare_commit_ms());
  }
  subject.audit(subject.node().data());
  report.print("Writes");
}

void measure_replays(std::size_t rounds) {
  constexpr Workload filling{.connections = 50, .requests_each = 20, .transactions_per_request = 100};
  Subject subject;
  subject.write(filling);
  subject.settle();

  Report report;
  const auto add = [&](const std::string& name, const Cost& cost) {
    report.add(name + ", entries/s", static_cast<double>(subject.size()) / cost.seconds, signatures.unit,
               signatures.measure());
  };
  for (std::size_t round = 0; round < rounds; ++round) {
    add("Audit of the data folder", subject.audit(subject.node().data()));
    add("Audit over HTTP", subject.audit(subject.node().url()));
    add("A replica catching up", subject.catch_up());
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
    const double baseline = constant.read(connections, each).rate();
    report.add("Current board, /s", run_load({subject.node().port()}, current_board).rate(),
               "constant replies/s", baseline);
    report.add("Old boards, /s", run_load({subject.node().port()}, old_boards).rate(), "constant replies/s",
               baseline);
  }
  report.print("Reads");
}

void measure_slow_disk(std::size_t rounds) {
  Report report;
  Subject quick;
  Subject slow(support::Launch{.environment = {"LD_PRELOAD=" SLOW_SYNC}});
  for (std::size_t round = 0; round < rounds; ++round) {
    const double usual = quick.write(batches).transactions_per_second;
    report.add("100 transactions per request, /s", slow.write(batches).transactions_per_second,
               "on the normal disk", usual);
    report.add("One evolve per request, /s",
               slow.write({.connections = 64, .requests_each = 100}).transactions_per_second);
  }
  slow.audit(slow.node().data());
  report.print("With 5 ms added to every sync");
}

void measure_cluster(std::size_t rounds) {
  constexpr Workload one_each{.connections = 64, .requests_each = 120};
  Report report;
  Etcd etcd(3);
  Subject cluster(etcd.urls());
  cluster.write({.connections = 3, .requests_each = 10});
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto puts = [&] { return etcd.put(one_each.connections, one_each.requests_each).rate(); };
    time_workload(report, "One evolve per request", one_each, cluster, {"etcd puts/s", puts});
    time_workload(report, "100 transactions per request", {16, 6, 100}, cluster);
    time_workload(report, "One player", {.connections = 1, .requests_each = 200}, cluster);
  }
  cluster.audit(cluster.node().url());
  measure_failover(report, rounds);
  report.print("Three members and three etcds");
}

}  // namespace bench
