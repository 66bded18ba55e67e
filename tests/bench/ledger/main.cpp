#include <algorithm>
#include <functional>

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
  using namespace bench;
  const std::uint64_t rounds = options.rounds;
  const std::vector<std::pair<std::string, std::function<void()>>> parts = {
      {"writes", [&] { measure_writes(rounds, release_1(options)); }},
      {"replays", [&] { measure_replays(rounds, release_1(options)); }},
      {"reads", [&] { measure_reads(rounds); }},
      {"slow-disk", [&] { measure_slow_disk(rounds); }},
      {"cluster", [&] { measure_cluster(rounds, release_1(options)); }},
      {"contest", [&] { measure_contest(rounds); }},
      {"abuse", [&] { measure_abuse(rounds); }},
      {"growth", [&] { measure_growth(rounds, options.transactions); }},
      {"seals", [&] { measure_seals(rounds, options.transactions); }},
      {"long-replays", [&] { measure_long_replays(options.transactions); }}};
  for (const std::string& name : options.parts) {
    if (std::ranges::none_of(parts, [&](const auto& part) { return part.first == name; }))
      throw ledger::BadInput("there is no part named " + name);
  }
  for (const auto& [name, run] : parts) {
    if (options.parts.empty() || std::ranges::count(options.parts, name) > 0) run();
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
               "writes, replays, reads, slow-disk, cluster, contest, abuse, growth, seals, long-replays "
               "(default: all)");
  command.flag("--rounds N", &options.rounds, "How often each rate is measured").within(1, 25);
  command.flag("--transactions N", &options.transactions, "The size of the ledger in the last three parts")
      .within(100'000, 10'000'000);
  command.flag("--release-1 DIR", &options.release_1, "Where the programs of release 1 are");
  return program.run(argc, argv);
}
