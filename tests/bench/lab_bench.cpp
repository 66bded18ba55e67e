// lab_bench [ROUNDS]: times the lab against bgolly, each as a whole process on one thread.
//
// They run in turn, and must compute the same populations. Each row of the Markdown table is the round with
// the median speed-up. The benchmark fails if a speed-up is below its required minimum.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "client/lab/instruction_set.hpp"
#include "client/patterns/scanning.hpp"
#include "tests/support/process.hpp"

namespace {

using Arguments = std::vector<std::string>;

std::string output_of(const Arguments& command) {
  const support::Finished finished = support::run(command);
  if (finished.status == 0) return finished.out;
  throw std::runtime_error(
      fmt::format("{} ended with status {}: {}", command[0], finished.status, finished.err));
}

double ms_of(const Arguments& command) {
  const auto before = std::chrono::steady_clock::now();
  output_of(command);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - before).count();
}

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

  void soup(const std::string& rule, double minimum) {
    output_of({lifeledger_, "run", "--random", "--size", "500x500", "--rule", rule, "--output", file_});
    const Arguments ours{lifeledger_, "run", file_, "--steps", "3000", "--threads", "1", "--json"};
    const std::int64_t population =
        number_after(output_of({lifeledger_, "run", file_, "--steps", "100", "--json"}), "\"population\":");
    if (population != number_after(output_of({"bgolly", "-m", "100", file_}), ": ")) {
      throw std::runtime_error("the populations differ under " + rule);
    }
    const Arguments golly{"bgolly", "-q", "-q", "-m", "3000", file_};
    compare(fmt::format("500x500 soup, {}, 3,000 generations: bgolly on the torus", rule), ours, golly,
            minimum);

    // bgolly is slow on a torus. The open plane is fairer to it, although the soup spreads there.
    const std::string plane = folder_ / "plane.rle";
    const std::string text = support::read(file_);
    const std::size_t torus = text.find(":T");
    support::write(plane, text.substr(0, torus) + text.substr(text.find('\n', torus)));
    compare("The same: bgolly on the open plane", ours, {"bgolly", "-q", "-q", "-m", "3000", plane});
  }

  /// bgolly has no search, so it steps one soup for long enough that its start-up does not count.
  /// The speed-up compares generations per second.
  void search(double minimum) {
    constexpr int golly_generations = 300'000;
    output_of({lifeledger_, "run", "--random", "--output", file_});
    const Arguments ours{lifeledger_, "search",    "--seed", "1",     "--soups",
                         "100000",    "--threads", "1",      "--json"};
    const std::int64_t generations = number_after(output_of(ours), "\"generations\":");
    compare(
        fmt::format("`search`: {} generations, against {} of a 32x32 soup", generations, golly_generations),
        ours, {"bgolly", "-q", "-q", "-m", std::to_string(golly_generations), file_}, minimum,
        static_cast<double>(generations) / golly_generations);
  }

  [[nodiscard]] bool passed() const { return passed_; }

 private:
  struct Round {
    double their_ms;
    double our_ms;
  };

  void compare(const std::string& work, const Arguments& ours, const Arguments& theirs, double minimum = 0,
               double work_ratio = 1) {
    const auto gain = [&](const Round& round) { return work_ratio * round.their_ms / round.our_ms; };
    std::vector<Round> rounds(rounds_);
    std::ranges::generate(rounds, [&] { return Round{ms_of(theirs), ms_of(ours)}; });
    std::ranges::sort(rounds, {}, gain);
    const Round& median = rounds[rounds.size() / 2];
    fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} ({:.2f} to {:.2f}) | {} |\n", work, median.their_ms,
               median.our_ms, gain(median), gain(rounds.front()), gain(rounds.back()),
               minimum > 0 ? fmt::format("{}", minimum) : "");
    std::fflush(stdout);
    passed_ = passed_ && gain(median) >= minimum;
  }

  int rounds_;
  bool passed_ = true;
  std::string lifeledger_ = support::program("lifeledger");
  support::TempFolder folder_;
  std::string file_ = folder_ / "soup.rle";
};

}  // namespace

int main(int argc, char** argv) try {
  Benchmark benchmark(argc > 1 ? std::max(1, std::stoi(argv[1])) : 5);
  const char* const forced = std::getenv("LIFELEDGER_SIMD");
  fmt::print("Instruction set: {}\n\n", forced != nullptr ? forced : client::lab::instruction_set());
  fmt::print("| Work | bgolly, ms | lifeledger, ms | Speed-up | Required |\n");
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
