#pragma once

#include <cstdint>

#include "client/lab/job_options.hpp"
#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// Returns the board after that many generations. It uses several threads for a large board, and skips whole
/// cycles once the board repeats.
[[nodiscard]] life::Board evolve(life::Board board, const life::Rule& rule, std::uint64_t generations,
                                 const JobOptions& job = {});

}  // namespace client::lab
