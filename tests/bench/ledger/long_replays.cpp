// The speed and memory of the jobs that read a large ledger from end to end.

#include <fmt/core.h>

#include <future>

#include "tests/bench/ledger/peers.hpp"
#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

void time_replays(Report& report, Subject& subject) {
  const auto time = [&](const std::string& name, const std::function<Cost()>& replay) {
    const double before = verifications_per_second();
    const Cost cost = replay();
    report.add(name + ", entries/s", static_cast<double>(subject.size()) / cost.seconds, "signature checks/s",
               (before + verifications_per_second()) / 2);
    report.add(name + ", peak memory, MB", cost.peak_mb);
  };
  time("Audit over HTTP", [&] { return subject.audit(subject.node().url()); });
  time("Audit of the data folder", [&] { return subject.audit(subject.node().data()); });
  time("A replica catching up", [&] { return subject.catch_up(); });
  const std::string url = subject.node().url();
  time("A restore over HTTP", [&] { return subject.fill_folder({"--restore", url}); });
  time("A succession over HTTP",
       [&] { return subject.fill_folder({"--succeed", url, "--origin", "successor"}); });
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

void measure_long_replays(std::size_t transactions) {
  Subject subject;
  subject.fill(transactions);
  Report report;
  time_replays(report, subject);
  watch_wal(report, subject);
  report.print(fmt::format("Replays of {} transactions", transactions));
}

}  // namespace bench
