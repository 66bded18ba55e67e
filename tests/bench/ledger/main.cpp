#include <algorithm>

#include "ledger/base/errors.hpp"
#include "ledger/console/command.hpp"
#include "tests/bench/ledger/report.hpp"

namespace {

struct Options {
  std::vector<std::string> parts;
  std::uint64_t rounds = 5;
  std::uint64_t transactions = 1'000'000;
  std::string release_1 = LIFELEDGER_RELEASE_1;
};

support::Launch release_1(const Options& options) {
  if (!std::filesystem::exists(options.release_1 + "/lifeledgerd"))
    throw ledger::BadInput("release 1 is not in " + options.release_1 + "; `make bench` builds it");
  return {.programs = options.release_1};
}

void measure(const Options& options) {
  const std::vector<std::string> all = {"writes",  "replays", "reads", "slow-disk",
                                        "cluster", "contest", "pest",  "growth"};
  for (const std::string& part : options.parts.empty() ? all : options.parts) {
    if (std::ranges::find(all, part) == all.end()) throw ledger::BadInput("there is no part named " + part);
    if (part == "writes") bench::measure_writes(options.rounds, release_1(options));
    if (part == "replays") bench::measure_replays(options.rounds, release_1(options));
    if (part == "reads") bench::measure_reads(options.rounds);
    if (part == "slow-disk") bench::measure_slow_disk(options.rounds);
    if (part == "cluster") bench::measure_cluster(options.rounds, release_1(options));
    if (part == "contest") bench::measure_contest(options.rounds);
    if (part == "pest") bench::measure_pest(options.rounds);
    if (part == "growth") bench::measure_growth(options.rounds, options.transactions);
  }
}

}  // namespace

int main(int argc, char** argv) {
  ledger::console::Program program("ledger_bench",
                                   "Measures real nodes over loopback HTTP, beside their yardsticks.",
                                   "  ledger_bench writes --rounds 3");
  const ledger::console::Command command = program.root();
  Options& options = command.runs(measure);
  command.flag("PARTS", &options.parts,
               "writes, replays, reads, slow-disk, cluster, contest, pest, growth (default: all)");
  command.flag("--rounds N", &options.rounds, "How often each rate is measured").within(1, 25);
  command.flag("--transactions N", &options.transactions, "The size of the larger ledger")
      .within(100'000, 10'000'000);
  command.flag("--release-1 DIR", &options.release_1, "Where the programs of release 1 are");
  return program.run(argc, argv);
}
