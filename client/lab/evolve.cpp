#include "client/lab/evolve.hpp"

#include <algorithm>
#include <barrier>

#include "client/lab/evolution.hpp"

namespace client::lab {
namespace {

/// The threads meet after every generation, which pays only if each has this much to step.
constexpr std::size_t least_words_for_a_thread = 1 << 15;

void advance_together(Evolution& evolution, std::uint64_t generations, std::size_t threads) {
  std::barrier meeting(static_cast<std::ptrdiff_t>(threads), [&]() noexcept { evolution.end_generation(); });
  const auto step_share = [&](std::uint64_t share) {
    for (std::uint64_t done = 0; done < generations; ++done) {
      evolution.step_share(share, threads);
      meeting.arrive_and_wait();
    }
  };
  ledger::spread(threads, step_share, {.threads = threads});
}

}  // namespace

life::Board evolve(life::Board board, const life::Rule& rule, std::uint64_t generations,
                   const JobOptions& job) {
  if (generations == 0) return board;
  const std::size_t words = board.words().size();
  const std::size_t threads = std::min({job.size(), ledger::core_count(), words / least_words_for_a_thread});
  // Looking for a repeat only between strides costs next to nothing, and finds a multiple of the period.
  const std::uint64_t stride = std::clamp<std::uint64_t>((1 << 24) / words, 1, 256);
  Evolution evolution(board, rule);
  Evolution kept = evolution;
  for (std::uint64_t left = generations; left > 0; job.report(generations - left, generations)) {
    const std::uint64_t steps = std::min(stride, left);
    threads > 1 ? advance_together(evolution, steps, threads) : evolution.advance(steps);
    left -= steps;
    if (evolution.has_same_cells(kept)) left %= evolution.generation() - kept.generation();
    if (evolution.generation() >= 2 * kept.generation()) kept = evolution;
  }
  return evolution.board();
}

}  // namespace client::lab
