#pragma once

#include "contract/base/crypto.hpp"
#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// Two starts have the same shape exactly when they have the same rule and differ only by a shift, or by a
/// rotation or reflection that preserves the neighbourhood. Requires a square board and
/// `rule.suits_ledger()`.
[[nodiscard]] contract::Hash shape_of(const life::Board& start, const life::Rule& rule);

}  // namespace client::lab
