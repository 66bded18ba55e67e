#include "contract/life/step.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace contract::life {
namespace {

bool is_neighbour(Neighbourhood neighbourhood, int dx, int dy) {
  const int king_moves = std::max(std::abs(dx), std::abs(dy));
  const int rook_steps = std::abs(dx) + std::abs(dy);
  switch (neighbourhood) {
    case Neighbourhood::von_neumann:
      return rook_steps == 1;
    case Neighbourhood::hexagonal:
      return king_moves == 1 && dx != -dy;
    case Neighbourhood::moore:
      return king_moves == 1;
    case Neighbourhood::diamond:
      return rook_steps == 1 || rook_steps == 2;
    case Neighbourhood::square:
      return king_moves == 1 || king_moves == 2;
  }
  return false;
}

}  // namespace

Board step(const Board& board, const Rule& rule) {
  const int width = board.width();
  const int height = board.height();
  std::vector<Cell> offsets;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      if (is_neighbour(rule.neighbourhood, dx, dy)) offsets.push_back({dx, dy});
    }
  }

  Board next(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      int count = 0;
      for (const auto [dx, dy] : offsets) {
        count += board.alive({(x + dx + 2 * width) % width, (y + dy + 2 * height) % height}) ? 1 : 0;
      }
      next.set({x, y}, (((board.alive({x, y}) ? rule.survival : rule.birth) >> count) & 1) != 0);
    }
  }
  return next;
}

}  // namespace contract::life
