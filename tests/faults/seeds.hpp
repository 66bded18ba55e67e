#pragma once

// LIFELEDGER_SEED=N starts at that seed; LIFELEDGER_SEEDS=N makes that many runs.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>

#include "ledger/base/text.hpp"

namespace faults {

/// Ends a run, from however deep within it.
inline void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

inline void for_each_seed(const std::function<void(std::uint64_t)>& run) {
  const auto setting = [](const char* name, std::uint64_t otherwise) {
    const char* value = std::getenv(name);
    return value == nullptr ? otherwise : ledger::parse_number(value).value();
  };
  const std::uint64_t first = setting("LIFELEDGER_SEED", 1);
  const std::uint64_t runs = setting("LIFELEDGER_SEEDS", std::getenv("LIFELEDGER_SEED") != nullptr ? 1 : 2);
  for (std::uint64_t seed = first; seed < first + runs && !testing::Test::HasFailure(); ++seed) {
    // Also before the run, in case the process dies in it.
    fmt::print(stderr, "LIFELEDGER_SEED={}\n", seed);
    EXPECT_NO_THROW(run(seed));
    EXPECT_FALSE(testing::Test::HasFailure()) << "repeat this with LIFELEDGER_SEED=" << seed;
  }
}

}  // namespace faults
