#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "contract/base/invariant.hpp"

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
[[nodiscard]] inline std::optional<Rule> parse_protocol_rule(std::string_view text) {
  Neighbourhood neighbourhood = Neighbourhood::moore;
  if (text.ends_with('V')) neighbourhood = Neighbourhood::von_neumann;
  if (text.ends_with('H')) neighbourhood = Neighbourhood::hexagonal;
  if (neighbourhood != Neighbourhood::moore) text.remove_suffix(1);

  const auto parse_counts = [&](std::string_view digits) -> std::optional<std::uint32_t> {
    std::uint32_t mask = 0;
    int previous = -1;
    for (const char digit : digits) {
      const int count = digit - '0';
      if (count <= previous || count > static_cast<int>(neighbourhood)) return std::nullopt;
      mask |= 1U << count;
      previous = count;
    }
    return mask;
  };
  const std::size_t middle = text.find("/S");
  if (!text.starts_with('B') || middle == std::string_view::npos) return std::nullopt;
  const auto birth = parse_counts(text.substr(1, middle - 1));
  const auto survival = parse_counts(text.substr(middle + 2));
  if (!birth || !survival) return std::nullopt;
  return Rule{*birth, *survival, neighbourhood};
}

/// Requires `rule.suits_ledger()`.
[[nodiscard]] inline std::string protocol_spelling(const Rule& rule) {
  invariant(rule.suits_ledger(), "the protocol can spell the rule");
  const auto spell_counts = [](std::uint32_t mask) {
    std::string digits;
    for (int count = 0; count <= 8; ++count) {
      if (((mask >> count) & 1) != 0) digits += static_cast<char>('0' + count);
    }
    return digits;
  };
  std::string text = "B" + spell_counts(rule.birth) + "/S" + spell_counts(rule.survival);
  if (rule.neighbourhood == Neighbourhood::von_neumann) text += 'V';
  if (rule.neighbourhood == Neighbourhood::hexagonal) text += 'H';
  return text;
}

}  // namespace contract::life
