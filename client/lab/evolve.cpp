#include "client/lab/evolve.hpp"

#include <algorithm>
#include <barrier>

#include "client/lab/evolution.hpp"

namespace client::lab {
namespace {

/// The threads synchronise after every generation, so each needs at least this much work.
constexpr std::size_t min_words_per_thread = 1 << 15;

void advance_in_parallel(Evolution& evolution, std::uint64_t generations, std::size_t threads) {
  std::barrier barrier(static_cast<std::ptrdiff_t>(threads), [&]() noexcept { evolution.end_generation(); });
  const auto step_part = [&](std::uint64_t part) {
    for (std::uint64_t done = 0; done < generations; ++done) {
      evolution.step_part(part, threads);
      barrier.arrive_and_wait();
    }
  };
  ledger::parallel_for(threads, step_part, {.threads = threads});
}

}  // namespace

life::Board evolve(life::Board board, const life::Rule& rule, std::uint64_t generations,
                   const JobOptions& job) {
  if (generations == 0) return board;
  const std::size_t words = board.words().size();
  const std::size_t threads =
      std::min({job.thread_count(), ledger::core_count(), words / min_words_per_thread});
  // Checking for a repeat only between strides is nearly free, and finds a multiple of the period.
  const std::uint64_t stride = std::clamp<std::uint64_t>((1 << 24) / words, 1, 256);
  Evolution evolution(board, rule);
  Evolution snapshot = evolution;
  for (std::uint64_t left = generations; left > 0; job.report(generations - left, generations)) {
    const std::uint64_t steps = std::min(stride, left);
    threads > 1 ? advance_in_parallel(evolution, steps, threads) : evolution.advance(steps);
    left -= steps;
    if (evolution.has_same_cells(snapshot)) left %= evolution.generation() - snapshot.generation();
    if (evolution.generation() >= 2 * snapshot.generation()) snapshot = evolution;
  }
  return evolution.board();
}

}  // namespace client::lab
