#pragma once

// Looks for the starts that live longest. The result never depends on the number of threads.

#include <cstdint>
#include <vector>

#include "client/lab/cycle.hpp"
#include "client/lab/job_options.hpp"
#include "client/lab/soup.hpp"

namespace client::lab {

struct RankingOptions {
  life::Rule rule;
  /// A start that has not settled by this generation has no known lifespan, and is not ranked.
  std::uint64_t limit = 0;
  std::size_t places = 0;
};

struct RankedStart {
  std::uint64_t index = 0;
  Cycle cycle;
  bool operator==(const RankedStart&) const = default;
};

struct Ranking {
  /// Fewer than requested if the job was interrupted.
  std::uint64_t tried = 0;
  /// The sum of the lifespans of the starts that settled.
  std::uint64_t generations = 0;
  std::uint64_t unsettled = 0;
  /// Longest lifespan first. The lower index wins a tie.
  std::vector<RankedStart> best;
  /// The lowest indices of the starts that did not settle, at most `places` of them.
  std::vector<std::uint64_t> still_active;

  bool operator==(const Ranking&) const = default;
};

/// Ranks soups 0 to `count - 1`.
[[nodiscard]] Ranking search(const Soups& soups, std::uint64_t count, const RankingOptions& options,
                             const JobOptions& job);

/// Ranks starts 0 to `count - 1`, which are changes to one board.
[[nodiscard]] Ranking rank_changes(std::uint64_t count,
                                   const std::function<life::Board(std::uint64_t)>& make_start,
                                   const RankingOptions& options, const JobOptions& job);

}  // namespace client::lab
