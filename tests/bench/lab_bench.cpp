// lab_bench [ROUNDS]: the lab against bgolly, whole process against whole process, on one thread each.
//
// The two take turns on the same files, and must first agree on the population at generation 100. Times are
// medians. It prints a Markdown table, and fails if a speed-up in wall time is below its floor.

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "client/patterns/scanning.hpp"
#include "contract/life/instruction_set.hpp"
#include "tests/support/process.hpp"

namespace {

using Arguments = std::vector<std::string>;

double children_cpu_seconds() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::string output_of(const Arguments& command) {
  const support::Finished finished = support::run(command);
  if (finished.status == 0) return finished.out;
  throw std::runtime_error(
      fmt::format("{} ended with status {}: {}", command[0], finished.status, finished.err));
}

struct Timings {
  std::vector<double> wall_seconds;
  std::vector<double> cpu_seconds;

  void time(const Arguments& command) {
    const double cpu_before = children_cpu_seconds();
    const auto before = std::chrono::steady_clock::now();
    output_of(command);
    wall_seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count());
    cpu_seconds.push_back(children_cpu_seconds() - cpu_before);
  }
};

/// The number after the last `label`, which may have commas between its thousands.
std::int64_t number_after(std::string_view text, std::string_view label) {
  text.remove_prefix(text.rfind(label) + label.size());
  std::string digits(client::patterns::take_while(text, "0123456789,"));
  std::erase(digits, ',');
  return client::patterns::to_integer(digits).value();
}

class Benchmark {
 public:
  explicit Benchmark(int rounds) : rounds_(rounds) {}

  void soup(const std::string& rule, double floor) {
    output_of({lifeledger_, "run", "--random", "--size", "500x500", "--rule", rule, "--output", file_});
    const Arguments ours{lifeledger_, "run", file_, "--steps", "3000", "--threads", "1", "--json"};
    const std::int64_t population =
        number_after(output_of({lifeledger_, "run", file_, "--steps", "100", "--json"}), "\"population\":");
    if (population != number_after(output_of({"bgolly", "-m", "100", file_}), ": ")) {
      throw std::runtime_error("the populations differ under " + rule);
    }
    race(fmt::format("500x500 soup, {}, 3,000 generations", rule), ours,
         {"bgolly", "-q", "-q", "-m", "3000", file_}, 1, floor);
  }

  /// bgolly has no search, so it steps one soup for long enough that its start-up does not count.
  /// Generations a second are compared.
  void search(double floor) {
    constexpr int golly_generations = 300'000;
    output_of({lifeledger_, "run", "--random", "--output", file_});
    const Arguments ours{lifeledger_, "search", "--soups", "100000", "--threads", "1", "--json"};
    const std::int64_t generations = number_after(output_of(ours), "\"generations\":");
    race(fmt::format("`search`: {} generations, against {} of a 32x32 soup", generations, golly_generations),
         ours, {"bgolly", "-q", "-q", "-m", std::to_string(golly_generations), file_},
         static_cast<double>(generations) / golly_generations, floor);
  }

  [[nodiscard]] bool passed() const { return passed_; }

 private:
  void race(const std::string& work, const Arguments& ours, const Arguments& theirs, double work_ratio,
            double floor) {
    Timings lab;
    Timings golly;
    for (int round = 0; round < rounds_; ++round) {
      golly.time(theirs);
      lab.time(ours);
    }
    const double wall_gain = work_ratio * median(golly.wall_seconds) / median(lab.wall_seconds);
    const double cpu_gain = work_ratio * median(golly.cpu_seconds) / median(lab.cpu_seconds);
    fmt::print("| {} | {:.0f} ({:.0f}) | {:.1f} ({:.1f}) | {:.0f} ({:.0f}) | {} |\n", work,
               1e3 * median(golly.wall_seconds), 1e3 * median(golly.cpu_seconds),
               1e3 * median(lab.wall_seconds), 1e3 * median(lab.cpu_seconds), wall_gain, cpu_gain, floor);
    std::fflush(stdout);
    passed_ = passed_ && wall_gain >= floor;
  }

  int rounds_;
  bool passed_ = true;
  std::string lifeledger_ = support::program("lifeledger");
  support::TempFolder folder_;
  std::string file_ = folder_ / "soup.rle";
};

}  // namespace

int main(int argc, char** argv) try {
  Benchmark benchmark(argc > 1 ? std::max(1, std::stoi(argv[1])) : 3);
  const char* const forced = std::getenv("LIFELEDGER_SIMD");
  fmt::print("Instruction set: {}\n\n", forced != nullptr ? forced : contract::life::instruction_set());
  fmt::print("| Work | bgolly, ms (CPU) | lifeledger, ms (CPU) | Times faster (CPU) | Floor |\n");
  fmt::print("|---|---|---|---|---|\n");
  benchmark.soup("B3/S23", 150);
  benchmark.soup("B36/S23", 50);
  benchmark.soup("B3678/S34678", 50);
  benchmark.search(30);
  return benchmark.passed() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "lab_bench: %s\n", error.what());
  return 2;
}
