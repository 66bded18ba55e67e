#pragma once

// What the lab can tell a player before a move on the ledger.

#include <cstddef>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::cli {

/// Tells a start's fate on standard error. Returns false, after a warning, if it is empty or dies at once.
[[nodiscard]] bool foretell(const life::Board& start, const life::Rule& rule);

/// Lists the dead cells that, given life, keep the board active longest.
void print_suggestions(const life::Board& board, const life::Rule& rule, std::size_t count, bool json);

}  // namespace client::cli
