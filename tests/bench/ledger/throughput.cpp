// Rates and latencies of a young ledger.

#include <fmt/core.h>

#include "tests/bench/ledger/peers.hpp"
#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"
#include "tests/support/rig.hpp"

namespace bench {
namespace {

constexpr Workload singles{.connections = 64, .requests_each = 250};
constexpr Workload batches{.connections = 16, .requests_each = 20, .transactions_per_request = 100};
constexpr Workload long_transactions{.connections = 64, .requests_each = 60, .calls_per_transaction = 64};
constexpr Workload one_player{.connections = 1, .requests_each = 1000};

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

void measure_writes(std::size_t rounds) {
  Report report;
  Subject subject;
  Etcd etcd(1);
  for (std::size_t round = 0; round < rounds; ++round) {
    const double puts = etcd.put(singles.connections, singles.requests_each).rate();
    const Written single = subject.write(singles);
    report.add("One evolve a request, /s", single.transactions_per_second, "etcd puts/s", puts);
    report.add("One evolve a request, p99 ms", single.timings.percentile_ms(0.99));

    const double verifications = verifications_per_second();
    report.add("100 transactions a request, /s", subject.write(batches).transactions_per_second,
               "verifications/s", verifications);
    report.add("64 evolves a transaction, generations/s",
               64 * subject.write(long_transactions).transactions_per_second);

    report.add("Bare SQLite commit, p50 ms", bare_commit_ms());
    report.add("One player, p50 ms", subject.write(one_player).timings.percentile_ms(0.5));
  }
  subject.audit(subject.node().data());
  report.print("Writes");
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

void measure_cluster(std::size_t rounds) {
  Report report;
  const Etcd etcd(3);
  Subject cluster(etcd.urls());
  cluster.write({.connections = 3, .requests_each = 10});
  for (std::size_t round = 0; round < rounds; ++round) {
    const Written single = cluster.write({.connections = 64, .requests_each = 60});
    report.add("One evolve a request, /s", single.transactions_per_second);
    report.add("One evolve a request, p99 ms", single.timings.percentile_ms(0.99));
    report.add("100 transactions a request, /s", cluster.write({16, 6, 100}).transactions_per_second);
    report.add("One player, p50 ms",
               cluster.write({.connections = 1, .requests_each = 200}).timings.percentile_ms(0.5));
  }
  cluster.audit(cluster.node().url());
  measure_failover(report, rounds);
  report.print("Three members and three etcds");
}

}  // namespace bench
