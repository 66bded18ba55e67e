#pragma once

// Rows of any width as numbers. The contract's rows stop at 256 bits; a board in the lab does not.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace client::patterns {

/// Decimal, `0x` or `0b`, to words with the least significant first. None if it is no such number, or has
/// far more digits than the widest row.
[[nodiscard]] std::optional<std::vector<std::uint64_t>> parse_row_integer(std::string_view text);

}  // namespace client::patterns
