#pragma once

// The engine uses the best vector instructions that the processor has. All give the same boards.

#include <string>
#include <string_view>
#include <vector>

namespace client::lab {

/// What this build can use on this processor, best first. The last is "scalar".
[[nodiscard]] std::vector<std::string> instruction_sets();

[[nodiscard]] std::string instruction_set();

/// For the whole process; call it while no thread is stepping. Requires one of `instruction_sets()`.
void use_instruction_set(std::string_view name);

/// Obeys `LIFELEDGER_SIMD`, which is `off` or names an instruction set. Throws `std::invalid_argument`.
void choose_instruction_set();

}  // namespace client::lab
