#include "client/lab/evolve.hpp"

#include <algorithm>

#include "contract/life/evolution.hpp"

namespace client::lab {
namespace {

life::Board evolve_whole(const life::Board& board, const life::Rule& rule, std::uint64_t generations,
                         const Crew& crew) {
  // Looking for a repeat only between strides costs next to nothing, and finds a multiple of the period.
  const std::uint64_t stride = std::clamp<std::uint64_t>((1 << 22) / board.words().size(), 1, 256);
  life::Evolution evolution(board, rule);
  life::Evolution kept = evolution;
  for (std::uint64_t left = generations; left > 0; crew.report(generations - left, generations)) {
    const std::uint64_t steps = std::min(stride, left);
    evolution.advance(steps);
    left -= steps;
    if (evolution.has_same_cells(kept)) left %= evolution.generation() - kept.generation();
    if (evolution.generation() >= 2 * kept.generation()) kept = evolution;
  }
  return evolution.board();
}

// A slab of rows is stepped as a torus of its own, with a margin of its neighbours' rows. The false seam
// spoils one radius of the margin each generation, so threads need to meet only when it is used up.
constexpr int margin_rows = 32;
constexpr int slab_rows = 448;
constexpr std::size_t least_words_for_slabs = 1 << 15;

void evolve_slab(const life::Board& from, life::Board& to, int top, const life::Rule& rule,
                 std::uint64_t steps) {
  const int rows = std::min(slab_rows, from.height() - top);
  life::Board slab(from.width(), margin_rows + rows + margin_rows);
  for (int y = 0; y < slab.height(); ++y) {
    std::ranges::copy(from.row((from.height() + top - margin_rows + y) % from.height()), slab.row(y).begin());
  }
  life::Evolution evolution(slab, rule);
  evolution.advance(steps);
  slab = evolution.board();
  for (int y = 0; y < rows; ++y) std::ranges::copy(slab.row(margin_rows + y), to.row(top + y).begin());
}

}  // namespace

life::Board evolve(life::Board board, const life::Rule& rule, std::uint64_t generations, const Crew& crew) {
  if (generations == 0) return board;
  if (board.words().size() < least_words_for_slabs || crew.size() == 1) {
    return evolve_whole(board, rule, generations, crew);
  }
  const int slabs = (board.height() + slab_rows - 1) / slab_rows;
  life::Board next(board.size());
  for (std::uint64_t done = 0; done < generations; crew.report(done, generations)) {
    const auto steps = std::min<std::uint64_t>(margin_rows / rule.radius(), generations - done);
    crew.run(slabs, [&](std::uint64_t slab, const Pulse&) {
      evolve_slab(board, next, static_cast<int>(slab) * slab_rows, rule, steps);
    });
    std::swap(board, next);
    done += steps;
  }
  return board;
}

}  // namespace client::lab
