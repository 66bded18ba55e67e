// The CPU time and the disk space that each move takes. Unlike rates, these hardly depend on the hour.

#include <sched.h>
#include <sys/resource.h>

#include "tests/bench/ledger/peers.hpp"
#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"

namespace bench {
namespace {

/// While it exists, this thread, and every thread and process that it starts, runs on one core.
class OneCore {
 public:
  OneCore() {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    if (sched_getaffinity(0, sizeof before_, &before_) != 0 || sched_setaffinity(0, sizeof one, &one) != 0)
      throw std::runtime_error("cannot pin the benchmark to one core");
  }
  OneCore(const OneCore&) = delete;
  OneCore& operator=(const OneCore&) = delete;
  ~OneCore() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  cpu_set_t before_{};
};

double cpu_us_of_ended_children() {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  return static_cast<double>((used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1'000'000 +
                             used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

/// Runs `work`, which returns its CPU time for each item, between two measurements of the baseline.
void add_cpu(Report& report, const std::string& name, const std::function<double()>& work) {
  const double before = signature_check_us();
  const double used = work();
  report.add(name + ", µs", used, "µs for a signature check", (before + signature_check_us()) / 2);
}

/// The whole node's CPU time for each move, until all are sealed and scored.
double cpu_us_per_move(Subject& subject, const Workload& workload) {
  constexpr double us_per_tick = 10'000;
  const pid_t node = subject.node().process().pid();
  const std::uint64_t size = subject.size();
  const std::uint64_t ticks = cpu_ticks_of(node);
  subject.write(workload);
  subject.settle();
  return static_cast<double>(cpu_ticks_of(node) - ticks) * us_per_tick /
         static_cast<double>(subject.size() - size);
}

double bytes_in(const std::filesystem::path& folder) {
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder))
    bytes += file.is_regular_file() ? file.file_size() : 0;
  return static_cast<double>(bytes);
}

}  // namespace

void measure_costs(std::size_t rounds) {
  const OneCore pinned;
  Report report;
  for (std::size_t round = 0; round < rounds; ++round) {
    Subject subject;
    add_cpu(report, "A batched move", [&] { return cpu_us_per_move(subject, batches); });
    add_cpu(report, "A single move", [&] { return cpu_us_per_move(subject, singles); });

    const auto entries = static_cast<double>(subject.size());
    const std::vector<std::string> audit = subject.command({"audit", subject.node().data()});
    subject.node().stop();
    add_cpu(report, "An entry in the audit of the data folder", [&] {
      const double before = cpu_us_of_ended_children();
      if (support::run(audit).status != 0) throw std::runtime_error("the audit failed");
      return (cpu_us_of_ended_children() - before) / entries;
    });
    report.add("The data folder, bytes for each evolve", bytes_in(subject.node().data()) / entries);
  }
  report.print("Costs, on one core");
}

}  // namespace bench
