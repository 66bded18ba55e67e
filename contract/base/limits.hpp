#pragma once

// Changing one of these changes which logs are valid.

#include <cstddef>
#include <cstdint>

namespace contract::limits {

inline constexpr std::uint64_t max_number = (std::uint64_t{1} << 53) - 1;
inline constexpr int min_dim = 8;
inline constexpr int max_dim = 250;
inline constexpr std::uint64_t max_spawn_cost = 1000;
inline constexpr std::size_t transaction_calls = 64;
inline constexpr std::size_t transaction_bytes = 32768;
inline constexpr std::size_t account_keys = 16;
inline constexpr std::size_t origin_bytes = 255;

}  // namespace contract::limits
