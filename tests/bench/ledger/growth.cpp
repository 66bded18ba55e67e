// What changes, and what must not, between a ledger and one ten times its size.

#include <fmt/core.h>

#include <future>
#include <nlohmann/json.hpp>

#include "ledger/console/terminal.hpp"
#include "tests/bench/ledger/peers.hpp"
#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"
#include "tests/support/sealing.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

/// Half from one account, and the rest from fifty.
void fill(Subject& subject, std::size_t transactions) {
  constexpr std::size_t chunk = 25'000;
  const auto progress = ledger::console::show_progress("Filling", "transactions");
  for (std::size_t done = 0; done < transactions; done += 2 * chunk) {
    subject.write({.connections = 1, .requests_each = chunk / 1000, .transactions_per_request = 1000});
    subject.write({.connections = 50, .requests_each = chunk / 50 / 100, .transactions_per_request = 100});
    progress(done + 2 * chunk, transactions);
  }
}

void time_reads(Report& report, Subject& subject) {
  constexpr std::uint64_t samples = 100;
  const std::uint64_t size = subject.size();
  const std::string account = "/v1/accounts/" + subject.first_player().hex();
  const auto time = [&](const std::string& name, const std::function<std::string(std::uint64_t)>& path_at) {
    Script script;
    for (std::uint64_t i = 0; i < samples; ++i)
      script.push_back(get_request(path_at(2 + (size - 3) * i / samples)));
    const Timings timings = run_load({subject.node().port()}, {script});
    report.add(fmt::format("Read {}, p99 ms", name), timings.percentile_ms(0.99));
  };
  const auto numbered = [](const std::string& before, const char* after = "", std::uint64_t divisor = 1) {
    return [=](std::uint64_t at) { return before + std::to_string(at / divisor) + after; };
  };
  time("an old board", numbered("/v1/games/infinite/generations/"));
  time("a proof", numbered("/v1/entries/", "/proof"));
  time("a transaction by id", [&](std::uint64_t at) {
    return "/v1/transactions/" +
           subject.node().json(fmt::format("/v1/entries/{}", at))["id"].get<std::string>();
  });
  time("a deep page of generations", numbered("/v1/games/infinite/generations?cursor="));
  time("a deep page of entries", numbered("/v1/entries?game=infinite&cursor="));
  time("the richest account", [&](std::uint64_t) { return std::string(account); });
  time("a deep page of its tokens", numbered(account + "/tokens?cursor="));
  time("a deep page of its transactions", numbered(account + "/transactions?cursor=", "", 2));
  time("a population graph", numbered("/v1/games/infinite/populations?to="));
}

void time_starts(Report& report, Subject& subject) {
  const auto start_ms = [&] {
    const auto start = Clock::now();
    subject.node().restart();
    (void)subject.node().text("/healthz");
    return seconds_since(start) * 1000;
  };
  report.add("Node's peak memory, MB", peak_mb_of(subject.node().process().pid()));
  subject.node().kill();
  const auto killed = Clock::now();
  report.add("Start after SIGKILL, ms", start_ms());
  (void)subject.node().text("/v1/games/0/proof");
  report.add("Its first state proof, ms", seconds_since(killed) * 1000);
  subject.node().stop();
  report.add("Start after a clean stop, ms", start_ms());
  for (const std::string file : {"ledger.db", "seals/state.db"}) {
    const auto bytes = static_cast<double>(fs::file_size(fs::path(subject.node().data()) / file));
    report.add("Bytes of " + file + " for each transaction", bytes / static_cast<double>(subject.size()));
  }
}

void time_replays(Report& report, Subject& subject) {
  const auto time = [&](const std::string& name, const std::function<Cost()>& replay) {
    const double before = verifications_per_second();
    const Cost cost = replay();
    report.add(name + ", entries/s", static_cast<double>(subject.size()) / cost.seconds, "verifications/s",
               (before + verifications_per_second()) / 2);
    report.add(name + ", peak memory, MB", cost.peak_mb);
  };
  time("Audit over HTTP", [&] { return subject.audit(subject.node().url()); });
  time("Audit of the data folder", [&] { return subject.audit(subject.node().data()); });
  time("A replica catching up", [&] { return subject.catch_up(); });
  const std::string url = subject.node().url();
  time("A restore over HTTP", [&] { return subject.fill_folder({"--restore", url}); });
  time("A succession over HTTP", [&] { return subject.fill_folder({"--succeed", url, "--origin", "heir"}); });
}

/// Writes without a pause while an audit of the folder and a replica both read.
void watch_wal(Report& report, Subject& subject) {
  const support::Node replica({"--follow", subject.node().url()});
  std::future<Cost> audit =
      std::async(std::launch::async, [&] { return subject.audit(subject.node().data()); });
  std::uintmax_t largest = 0;
  for (int burst = 0; burst < 1000 && audit.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
       ++burst) {
    subject.write({.connections = 4, .requests_each = 100});
    largest = std::max(largest, fs::file_size(fs::path(subject.node().data()) / "ledger.db-wal"));
  }
  audit.get();
  report.add("Largest write-ahead log while read, MB", static_cast<double>(largest) / 1e6);
}

}  // namespace

void measure_growth(std::size_t rounds, std::size_t transactions) {
  Subject small;
  Subject large;
  fill(small, transactions / 10);
  fill(large, transactions);
  support::await_seal(large.node());

  Report of_small;
  Report of_large;
  constexpr Workload singles{.connections = 64, .requests_each = 128};
  constexpr Workload batches{.connections = 16, .requests_each = 10, .transactions_per_request = 100};
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const auto& [name, workload] :
         {std::pair{"One evolve a request", singles}, {"100 transactions a request", batches}}) {
      const double yardstick = small.write(workload).transactions_per_second;
      support::await_seal(small.node());
      of_large.add(fmt::format("{}, /s", name), large.write(workload).transactions_per_second,
                   "the smaller's", yardstick);
      support::await_seal(large.node());
    }
  }
  for (const auto& [report, subject] : {std::pair{&of_small, &small}, {&of_large, &large}}) {
    support::await_seal(subject->node());
    time_reads(*report, *subject);
    time_starts(*report, *subject);
    time_replays(*report, *subject);
    const std::string title = fmt::format("At {} transactions", subject->size() - 1);
    watch_wal(*report, *subject);
    report->print(title);
    measure_seals(*subject, rounds);
  }
}

}  // namespace bench
