// Compares a ledger with one that is ten times as large.

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"

namespace bench {
namespace {

using Figures = std::vector<std::pair<std::string, double>>;

constexpr std::array large_files{"ledger.db", "seals/state.db"};

Figures time_writes(Subject& subject) {
  Figures figures;
  for (const auto& [name, workload] : {std::pair{"One evolve per request, /s", Workload{64, 256}},
                                       {"100 transactions per request, /s", Workload{16, 20, 100}}}) {
    figures.emplace_back(name, subject.write(workload).transactions_per_second);
    subject.settle();
  }
  return figures;
}

/// Each seed selects different places from all over the ledger.
Figures time_reads(Subject& subject, std::size_t seed) {
  constexpr std::size_t samples = 500;
  const std::uint64_t size = subject.size();
  const std::string account = "/v1/accounts/" + subject.first_player().hex();
  std::mt19937_64 random(seed);
  Figures figures;
  double slowest_ms = 0;
  const auto time = [&](const std::string& name, const std::function<std::string(std::uint64_t)>& path_at) {
    Script script(samples);
    for (std::string& request : script) request = get_request(path_at(2 + random() % (size - 2)));
    const Timings timings = run_load({subject.node().port()}, {script});
    figures.emplace_back(name + ", p50 µs", 1000 * timings.percentile_ms(0.5));
    slowest_ms = std::max(slowest_ms, timings.percentile_ms(0.99));
  };
  const auto numbered = [](const std::string& before, const char* after = "", std::uint64_t divisor = 1) {
    return [=](std::uint64_t at) { return before + std::to_string(at / divisor) + after; };
  };
  time("An old board", numbered("/v1/games/infinite/generations/"));
  time("An entry's proof", numbered("/v1/entries/", "/proof"));
  time("A token's state proof", numbered("/v1/tokens/", "/proof"));
  time("A transaction by id", [&](std::uint64_t at) {
    return "/v1/transactions/" +
           subject.node().json(fmt::format("/v1/entries/{}", at))["id"].get<std::string>();
  });
  time("A deep page of generations", numbered("/v1/games/infinite/generations?cursor="));
  time("A deep page of entries", numbered("/v1/entries?game=infinite&cursor="));
  time("The largest account", [&](std::uint64_t) { return std::string(account); });
  time("A deep page of its tokens", numbered(account + "/tokens?cursor="));
  time("A deep page of its transactions", numbered(account + "/transactions?cursor=", "", 2));
  time("A deep page of its entries",
       numbered("/v1/entries?account=" + subject.first_player().hex() + "&cursor="));
  time("The same in one game",
       numbered("/v1/entries?game=infinite&account=" + subject.first_player().hex() + "&cursor="));
  time("That account at an entry", numbered(account + "?at="));
  time("A page of its tokens at an entry", numbered(account + "/tokens?at="));
  time("Infinite at an entry", numbered("/v1/games/infinite?at="));
  time("A population graph", numbered("/v1/games/infinite/populations?to="));
  figures.emplace_back("The slowest of these, p99 ms", slowest_ms);
  return figures;
}

/// Separates the cost of a larger index from the cost of pages that the kernel dropped from its cache.
Figures time_cached_reads(Subject& subject, std::size_t seed) {
  for (const std::string file : large_files)
    std::ifstream(subject.node().data() + "/" + file).ignore(std::numeric_limits<std::streamsize>::max());
  Figures figures = time_reads(subject, seed);
  for (auto& [name, value] : figures) name += ", cached";
  return figures;
}

Figures time_starts(Subject& subject) {
  const auto ms_until = [&](const std::string& path) {
    const auto start = Clock::now();
    subject.node().restart();
    (void)subject.node().text(path);
    return seconds_since(start) * 1000;
  };
  subject.write({.connections = 64, .requests_each = 10});
  subject.node().kill();
  const double after_kill_ms = ms_until("/v1/games/0/proof");
  subject.settle();
  subject.node().stop();
  const double after_stop_ms = ms_until("/healthz");
  subject.settle();
  return {{"Start after SIGKILL, up to a state proof, ms", after_kill_ms},
          {"Start after a clean stop, ms", after_stop_ms}};
}

Figures weigh(Subject& subject) {
  Figures figures{{"The node's peak memory, MB", peak_mb_of(subject.node().process().pid())}};
  for (const std::string file : large_files) {
    const auto bytes = static_cast<double>(std::filesystem::file_size(subject.node().data() + "/" + file));
    figures.emplace_back("Bytes of " + file + " per transaction",
                         bytes / static_cast<double>(subject.size()));
  }
  return figures;
}

}  // namespace

void measure_growth(std::size_t rounds, std::size_t transactions) {
  Subject small;
  Subject large;
  large.fill(transactions);
  small.fill(transactions / 10);

  Report report;
  const auto compare = [&](const std::function<Figures(Subject&)>& measure) {
    const Figures baselines = measure(small);
    for (auto baseline = baselines.begin(); const auto& [name, value] : measure(large))
      report.add(name, value, "in the smaller ledger", baseline++->second);
  };
  for (std::size_t round = 0; round < rounds; ++round) {
    compare(time_writes);
    compare([&](Subject& subject) { return time_reads(subject, round); });
  }
  for (std::size_t round = 0; round < rounds; ++round)
    compare([&](Subject& subject) { return time_cached_reads(subject, rounds + round); });
  compare(weigh);
  for (std::size_t round = 0; round < rounds; ++round) compare(time_starts);
  report.print(fmt::format("{} transactions, against {}", transactions, transactions / 10));
}

}  // namespace bench
