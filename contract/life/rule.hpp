#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace contract::life {

/// Each value is the number of neighbours.
enum class Neighbourhood {
  von_neumann = 4,
  hexagonal = 6,  ///< The orthogonal four, up-left and down-right.
  moore = 8,
  diamond = 12,  ///< Within two orthogonal steps.
  square = 24,   ///< The 5x5 square.
};

/// An outer-totalistic rule. Bit k of a mask stands for k live neighbours. The default is B3/S23.
struct Rule {
  std::uint32_t birth = 0b1000;
  std::uint32_t survival = 0b1100;
  Neighbourhood neighbourhood = Neighbourhood::moore;

  [[nodiscard]] constexpr int neighbours() const { return static_cast<int>(neighbourhood); }
  /// How far a neighbour can be, in rows or in columns.
  [[nodiscard]] constexpr int radius() const { return neighbours() <= 8 ? 1 : 2; }
  /// The ledger knows only the neighbourhoods of radius 1.
  [[nodiscard]] bool suits_ledger() const { return neighbours() <= 8; }

  bool operator==(const Rule&) const = default;
};

/// Accepts only the protocol's canonical spelling, such as `B3/S23` or `B2/S34H`.
[[nodiscard]] std::optional<Rule> parse_protocol_rule(std::string_view text);

/// Requires `rule.suits_ledger()`.
[[nodiscard]] std::string protocol_spelling(const Rule& rule);

}  // namespace contract::life
