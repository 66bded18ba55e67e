#include "tests/support/naive_life.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace support {
namespace {

bool is_neighbour(life::Neighbourhood neighbourhood, int dx, int dy) {
  const int king_moves = std::max(std::abs(dx), std::abs(dy));
  const int rook_steps = std::abs(dx) + std::abs(dy);
  switch (neighbourhood) {
    case life::Neighbourhood::von_neumann:
      return rook_steps == 1;
    case life::Neighbourhood::hexagonal:
      return king_moves == 1 && dx != -dy;
    case life::Neighbourhood::moore:
      return king_moves == 1;
    case life::Neighbourhood::diamond:
      return rook_steps == 1 || rook_steps == 2;
    case life::Neighbourhood::square:
      return king_moves == 1 || king_moves == 2;
  }
  return false;
}

}  // namespace

life::Board naive_step(const life::Board& board, const life::Rule& rule) {
  const int width = board.width();
  const int height = board.height();
  std::vector<life::Cell> offsets;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      if (is_neighbour(rule.neighbourhood, dx, dy)) offsets.push_back({dx, dy});
    }
  }

  life::Board next(width, height);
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

}  // namespace support
