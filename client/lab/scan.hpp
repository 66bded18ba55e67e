#pragma once

// Statistics on how a set of soups ends under one rule.

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "client/lab/cycle.hpp"

namespace client::lab {

struct Census {
  life::Rule rule;
  std::uint64_t died = 0;
  std::uint64_t settled = 0;
  /// Not settled by the limit.
  std::uint64_t active = 0;
  /// The total final population divided by the total initial population, or 0 if the soups start empty.
  double population_ratio = 0;
  /// The mean over the soups that died or settled.
  double mean_lifespan = 0;
  std::set<std::uint64_t> periods;
  std::uint64_t ships = 0;
  std::set<std::string> ship_speeds;
};

[[nodiscard]] Census take_census(std::span<const life::Board> soups, const life::Rule& rule,
                                 std::uint64_t limit, const StepCallback& on_steps = {});

inline constexpr std::string_view census_header =
    "rule,number,soups,died,settled,active,population_ratio,mean_lifespan,periods,ships,ship_speeds\n";
[[nodiscard]] std::string to_csv(const Census& census);

}  // namespace client::lab
