#include "client/lab/wraparound.hpp"

#include <algorithm>

#include "contract/life/step.hpp"

namespace client::lab {

std::optional<std::uint64_t> first_wraparound(const life::Board& board, const life::Rule& rule) {
  constexpr int generations = 100;
  // Under B0 the empty space around it comes alive, and a pattern has no extent.
  const int last = (rule.birth & 1) == 0 ? generations : 0;
  const int margin = (last + 1) * rule.radius();
  life::Board padded(board.width() + 2 * margin, board.height() + 2 * margin);
  life::for_each_live_cell(board, [&](life::Cell cell) { padded.set({cell.x + margin, cell.y + margin}); });

  for (int generation = 0; generation <= last; ++generation, padded = life::step(padded, rule)) {
    life::Cell least{padded.width(), padded.height()};
    life::Cell most;
    life::for_each_live_cell(padded, [&](life::Cell cell) {
      least = {std::min(least.x, cell.x), std::min(least.y, cell.y)};
      most = {std::max(most.x, cell.x), std::max(most.y, cell.y)};
    });
    const int gap = std::min(board.width() - (most.x - least.x + 1), board.height() - (most.y - least.y + 1));
    if (gap < 2 * rule.radius()) return generation;
  }
  return std::nullopt;
}

}  // namespace client::lab
