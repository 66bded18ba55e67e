#pragma once

// Finds where giving life keeps a board active. It is made for the rule of Infinite, which is B3/S23.

#include <string_view>

#include "client/lab/search.hpp"

namespace client::lab {

/// A choice helps if the board then settles at least this many generations later than if it is left alone.
inline constexpr std::uint64_t min_helpful_generations = 50;

struct Suggestion {
  /// The dead cells to give life to. Each costs a token.
  std::vector<life::Cell> cells;
  /// The shape that they complete. Empty for a single cell.
  std::string_view shape;
  /// `nullopt` if the board is still active at the limit, which ranks above any lifespan.
  std::optional<Cycle> cycle;
};

/// Tries each dead cell, and returns those that help, best first. `lifespan` is the board's own.
[[nodiscard]] std::vector<Suggestion> suggest_cells(const life::Board& board, std::uint64_t lifespan,
                                                    const RankingOptions& options, const JobOptions& job);

/// Tries a few long-lived shapes at each place and turn, or at a sample of them on a large board. Returns the
/// cheapest that helps, and among those the longest-lived.
[[nodiscard]] std::optional<Suggestion> suggest_shape(const life::Board& board, std::uint64_t lifespan,
                                                      const RankingOptions& options, const JobOptions& job);

}  // namespace client::lab
