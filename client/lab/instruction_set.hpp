#pragma once

// The engine uses the best vector instructions that the processor has. All give the same boards.

#include <string>
#include <string_view>
#include <vector>

namespace client::lab {

/// The instruction sets that this build can use on this processor, best first. The last is "scalar".
[[nodiscard]] std::vector<std::string> instruction_sets();

[[nodiscard]] std::string instruction_set();

/// Affects the whole process, so no thread may be stepping. Requires one of `instruction_sets()`.
void use_instruction_set(std::string_view name);

/// Applies `LIFELEDGER_SIMD`, which is `on`, `off` or an instruction set. Throws `std::invalid_argument`.
void choose_instruction_set();

}  // namespace client::lab
