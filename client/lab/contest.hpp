#pragma once

// What the node and its clients must agree on to rank starts. docs/contest.md defines the terms.

#include <array>
#include <map>

#include "client/lab/cycle.hpp"
#include "contract/base/crypto.hpp"

namespace client::lab {

/// The generation by which a Creator game's start must repeat to be ranked, on a `dim` by `dim` board.
[[nodiscard]] constexpr std::uint64_t contest_limit(int dim) { return dim <= 64 ? 1'000'000 : 100'000; }

/// The most cells that a start may have in each class.
inline constexpr std::array<std::uint64_t, 2> class_max_cells{12, 50};

/// The hashes of a settled start's endings, for each length that can be a test length.
class Endings {
 public:
  /// A start that does not settle has none.
  Endings() = default;
  /// Requires `rule.suits_ledger()`.
  Endings(const life::Board& start, const life::Rule& rule, std::uint64_t lifespan,
          const StepCallback& on_steps = {});

  [[nodiscard]] const std::map<std::uint64_t, contract::Hash>& by_length() const { return by_length_; }
  /// The ending of the start's own test length, if it has one.
  [[nodiscard]] const std::optional<contract::Hash>& tested() const { return tested_; }
  [[nodiscard]] bool includes(const contract::Hash& ending) const {
    return std::ranges::any_of(by_length_, [&](const auto& own) { return own.second == ending; });
  }

 private:
  std::map<std::uint64_t, contract::Hash> by_length_;
  std::optional<contract::Hash> tested_;
};

}  // namespace client::lab
