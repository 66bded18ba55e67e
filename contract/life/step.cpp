#include "contract/life/step.hpp"

#include "contract/life/evolution.hpp"

namespace contract::life {

Board step(const Board& board, const Rule& rule) {
  Evolution evolution(board, rule);
  evolution.advance();
  return evolution.board();
}

}  // namespace contract::life
