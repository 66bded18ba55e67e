#pragma once

// Advice for a player before a move on the ledger.

#include <cstddef>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::cli {

/// Lists the dead cells whose revival keeps the board active longest.
void print_suggestions(const life::Board& board, const life::Rule& rule, std::size_t count, bool json);

}  // namespace client::cli
