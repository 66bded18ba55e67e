#pragma once

// Rows of any width as numbers. The contract's rows stop at 256 bits; a board in the lab does not.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace client::patterns {

/// Parses decimal, `0x` or `0b` into words, least significant first. Returns `nullopt` if it is not such a
/// number, or has far more digits than the widest row.
[[nodiscard]] std::optional<std::vector<std::uint64_t>> parse_row_integer(std::string_view text);

}  // namespace client::patterns
