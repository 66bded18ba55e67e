#pragma once

#include <cstdint>

#include "client/lab/job_options.hpp"
#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::lab {

/// The board after so many generations. A large one is shared among the job, and one that starts to
/// repeat skips its whole cycles.
[[nodiscard]] life::Board evolve(life::Board board, const life::Rule& rule, std::uint64_t generations,
                                 const JobOptions& job = {});

}  // namespace client::lab
