#pragma once

// Parses and formats rules as people write them. The protocol's canonical form is in contract/life/rule.hpp.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::patterns {

/// Everything that a rule's text can specify.
struct RuleText {
  life::Rule rule;
  /// From a suffix such as `:T32,32`.
  std::optional<life::Size> torus;
  /// More than 2 for the likes of LifeHistory and LifeSuper, whose odd states are alive.
  int states = 2;
};

/// Reads any notation, name or number. `unmarked` is the neighbourhood to assume if the text gives none.
/// Throws `BadInput`.
[[nodiscard]] RuleText parse_rule(std::string_view text,
                                  life::Neighbourhood unmarked = life::Neighbourhood::moore);

/// Reads 4, 6, 8, 12, 24, `V` or `H`. Throws `BadInput`.
[[nodiscard]] life::Neighbourhood parse_neighbourhood(std::string_view text);

/// The protocol's spelling where there is one, else the range spelling.
[[nodiscard]] std::string spell(const life::Rule& rule);
/// `B3/S23:T32,32`.
[[nodiscard]] std::string spell(const life::Rule& rule, life::Size torus);
/// `R1,C2,S2-3,B3,NM`.
[[nodiscard]] std::string range_spelling(const life::Rule& rule);
/// `23/3`. Requires `rule.suits_ledger()`.
[[nodiscard]] std::string survival_first_spelling(const life::Rule& rule);
[[nodiscard]] std::optional<std::string_view> common_name(const life::Rule& rule);

/// The sum of 2^(2k) over the birth counts and 2^(2k+1) over the survival counts.
[[nodiscard]] std::uint64_t rule_number(const life::Rule& rule);
/// How many rules a neighbourhood has.
[[nodiscard]] std::uint64_t rule_count(life::Neighbourhood neighbourhood);
/// Requires a number below `rule_count`.
[[nodiscard]] life::Rule numbered_rule(std::uint64_t number, life::Neighbourhood neighbourhood);

}  // namespace client::patterns
