#pragma once

#include "contract/base/bytes.hpp"
#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// Equal for two starts exactly when they have one rule, and a shift, a rotation or a mirror image that the
/// rule cannot feel makes one into the other. Requires a square board, and a rule that suits the ledger.
[[nodiscard]] contract::Hash shape_of(const life::Board& start, const life::Rule& rule);

}  // namespace client::lab
