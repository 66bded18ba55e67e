#pragma once

#include <chrono>
#include <cstdint>

namespace ledger {

/// This computer's clock, in Unix milliseconds.
[[nodiscard]] inline std::uint64_t now_ms() {
  using namespace std::chrono;
  return static_cast<std::uint64_t>(
      duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count());
}

}  // namespace ledger
