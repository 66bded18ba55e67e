#include "client/patterns/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "client/patterns/scanning.hpp"
#include "contract/base/invariant.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

using ledger::BadInput;
using life::Neighbourhood;

struct NamedRule {
  std::string_view name;
  std::string_view spelling;
};

/// A rule's first name is the one shown.
constexpr auto named_rules = std::to_array<NamedRule>({
    {"Life", "B3/S23"},
    {"Conway", "B3/S23"},
    {"Conway's Life", "B3/S23"},
    {"Conway's Game of Life", "B3/S23"},
    {"Game of Life", "B3/S23"},
    {"2x2", "B36/S125"},
    {"34 Life", "B34/S34"},
    {"Amoeba", "B357/S1358"},
    {"Anneal", "B4678/S35678"},
    {"AntiLife", "B0123478/S01234678"},
    {"Assimilation", "B345/S4567"},
    {"Coagulations", "B378/S235678"},
    {"Coral", "B3/S45678"},
    {"Day & Night", "B3678/S34678"},
    {"Day and Night", "B3678/S34678"},
    {"Diamoeba", "B35678/S5678"},
    {"DotLife", "B3/S023"},
    {"DryLife", "B37/S23"},
    {"EightLife", "B3/S238"},
    {"Fredkin", "B1357/S02468"},
    {"Gnarl", "B1/S1"},
    {"HighLife", "B36/S23"},
    {"HoneyLife", "B38/S238"},
    {"Life without Death", "B3/S012345678"},
    {"Flakes", "B3/S012345678"},
    {"Live Free or Die", "B2/S0"},
    {"Long Life", "B345/S5"},
    {"LowDeath", "B368/S238"},
    {"Maze", "B3/S12345"},
    {"Mazectric", "B3/S1234"},
    {"Morley", "B368/S245"},
    {"Move", "B368/S245"},
    {"Pedestrian Life", "B38/S23"},
    {"Pseudo Life", "B357/S238"},
    {"Replicator", "B1357/S1357"},
    {"Seeds", "B2/S"},
    {"Serviettes", "B234/S"},
    {"Stains", "B3678/S235678"},
    {"Vote", "B5678/S45678"},
    {"Walled Cities", "B45678/S2345"},
});

constexpr auto multi_state_names =
    std::to_array<std::string_view>({"briansbrain", "starwars", "wireworld", "langtonsloops", "langtonsant",
                                     "immigration", "quadlife", "jvn29"});

constexpr std::string_view multi_state = "multi-state rules are not supported; a cell is dead or alive";
constexpr std::string_view non_totalistic =
    "non-totalistic rules are not supported; only the number of live neighbours may count";
constexpr std::string_view unknown =
    "no rule has this name or notation; write one as B3/S23, 23/3, HighLife, 224 or R2,C2,S2-3,B3,NN";

[[noreturn]] void refuse(std::string_view cause) { throw BadInput(std::string(cause)); }

std::string letters_and_digits(std::string_view name) {
  std::string key = lowercase(name);
  std::erase_if(key, [](char c) { return !is_letter(c) && !is_digit(c); });
  return key;
}

std::optional<life::Rule> rule_named(std::string_view name) {
  const std::string key = letters_and_digits(name);
  if (std::ranges::count(multi_state_names, key) != 0) refuse(multi_state);
  for (const NamedRule& known : named_rules) {
    if (letters_and_digits(known.name) == key) return life::parse_protocol_rule(known.spelling);
  }
  return std::nullopt;
}

life::Size parse_torus(std::string_view text) {
  if (take_prefix(text, "p")) refuse("a bounded plane is not supported; the grid must be a torus (:T)");
  if (take_prefix(text, "k")) refuse("a Klein bottle is not supported; the grid must be a torus (:T)");
  if (take_prefix(text, "c")) refuse("a cross-surface is not supported; the grid must be a torus (:T)");
  if (take_prefix(text, "s")) refuse("a sphere is not supported; the grid must be a torus (:T)");
  if (has_any_of(text, "+-*")) refuse("a shifted or twisted torus is not supported");

  const bool marked = take_prefix(text, "t");
  const auto width = to_integer(take_while(text, decimal_digits));
  const auto height = take_prefix(text, ",") ? to_integer(take_while(text, decimal_digits)) : width;
  if (!marked || !width || !height || !text.empty()) refuse("write the torus as :T32,32");
  if (*width == 0 || *height == 0)
    refuse("an infinite tube or plane is not supported; a torus has two sides");
  if (std::max(*width, *height) > life::max_side) {
    refuse(fmt::format("the torus is past the size limit of {0}x{0}", life::max_side));
  }
  return {static_cast<int>(*width), static_cast<int>(*height)};
}

std::uint32_t count_bit(std::int64_t count, int max_count) {
  if (count > max_count)
    refuse(fmt::format("a count of {} is more than the {} neighbours", count, max_count));
  return 1U << count;
}

void require_two_states(std::string_view digits) {
  const auto states = to_integer(digits);
  if (!states) refuse(unknown);
  if (*states > 2) refuse(multi_state);
}

/// Reads `2-3,5` or `2..3`, up to the next letter.
std::uint32_t take_ranges(std::string_view& text, int max_count) {
  std::uint32_t mask = 0;
  while (!text.empty() && is_digit(text.front())) {
    const auto first = to_integer(take_while(text, decimal_digits));
    const bool is_range = take_prefix(text, "-") || take_prefix(text, "..");
    const auto last = is_range ? to_integer(take_while(text, decimal_digits)) : first;
    if (!first || !last || *last < *first) refuse("write a range of counts as 2-3");
    for (std::int64_t count = *first; count <= *last; ++count) mask |= count_bit(count, max_count);
    take_prefix(text, ",");
  }
  return mask;
}

Neighbourhood range_neighbourhood(std::string_view radius, std::string_view shape) {
  if (radius == "1" && shape == "n") return Neighbourhood::von_neumann;
  if (radius == "1" && shape == "h") return Neighbourhood::hexagonal;
  if (radius == "1" && shape == "m") return Neighbourhood::moore;
  if (radius == "2" && shape == "n") return Neighbourhood::diamond;
  if (radius == "2" && shape == "m") return Neighbourhood::square;
  refuse("that neighbourhood is not supported; there are R1 with NN, NH or NM, and R2 with NN or NM");
}

/// `r2,c2,s2-3,b3,nn`, or the older `r2,c0,m1,s3..4,b3..3,nn`, where `m1` counts the cell itself.
life::Rule parse_range_rule(std::string_view text) {
  const std::size_t shape = text.find(",n");
  const std::string_view shape_name = shape == std::string_view::npos ? "m" : text.substr(shape + 2);
  text = text.substr(1, shape - 1);
  const std::string_view radius = take_while(text, decimal_digits);
  if (take_prefix(text, ",c")) require_two_states(take_while(text, decimal_digits));
  const int middle = !take_prefix(text, ",m0") && take_prefix(text, ",m1") ? 1 : 0;

  life::Rule rule{.neighbourhood = range_neighbourhood(radius, shape_name)};
  if (!take_prefix(text, ",s")) refuse(unknown);
  rule.survival = take_ranges(text, rule.neighbours() + middle) >> middle;
  if (!take_prefix(text, "b") && !take_prefix(text, ",b")) refuse(unknown);
  rule.birth = take_ranges(text, rule.neighbours() + middle) & ((2U << rule.neighbours()) - 1);
  if (!text.empty()) refuse(unknown);
  return rule;
}

life::Rule parse_numbered_rule(std::string_view digits, Neighbourhood neighbourhood) {
  const auto number = to_integer(digits);
  if (!number || static_cast<std::uint64_t>(*number) >= rule_count(neighbourhood)) {
    refuse(fmt::format("the rules of {} neighbours are numbered 0 to {}", static_cast<int>(neighbourhood),
                       rule_count(neighbourhood) - 1));
  }
  return numbered_rule(static_cast<std::uint64_t>(*number), neighbourhood);
}

struct CountList {
  char letter = 0;  ///< 'b', 's', or 0 if it has none.
  std::uint32_t mask = 0;
};

CountList take_count_list(std::string_view& text, int neighbours) {
  CountList list;
  if (take_prefix(text, "b")) {
    list.letter = 'b';
  } else if (take_prefix(text, "s")) {
    list.letter = 's';
  }
  const std::string_view digits = take_while(text, decimal_digits);
  // Hensel's letters, and their hexagonal counterparts, pick out arrangements of the neighbours.
  if (!digits.empty() && has_any_of(text.substr(0, 1), "-aceijkmnopqrtwyz")) refuse(non_totalistic);
  for (const char digit : digits) list.mask |= count_bit(digit - '0', neighbours);
  return list;
}

/// `b3/s23`, `b3s23`, `s23/b3`, `b3/23`, `23/3` or `b2`.
life::Rule parse_count_lists(std::string_view text, Neighbourhood neighbourhood) {
  if (take_prefix(text, "g")) {
    require_two_states(take_while(text, decimal_digits));
    take_prefix(text, "/");
  }
  const CountList first = take_count_list(text, static_cast<int>(neighbourhood));
  const bool divided = take_prefix(text, "/") || take_prefix(text, "_");
  const CountList second = take_count_list(text, static_cast<int>(neighbourhood));
  if (take_prefix(text, "/") || text.starts_with('g')) {
    take_while(text, "cg");
    require_two_states(take_while(text, decimal_digits));
  }
  const bool letters_fit = first.letter == 0 ? divided : first.letter != second.letter;
  if (!text.empty() || !letters_fit) refuse(unknown);
  if (first.letter == 'b' || second.letter == 's') return {first.mask, second.mask, neighbourhood};
  return {second.mask, first.mask, neighbourhood};
}

life::Rule parse_bare_rule(std::string_view text, Neighbourhood neighbourhood) {
  if (const auto named = rule_named(text)) return *named;
  if (text.starts_with("map")) refuse(non_totalistic);
  if (text.size() > 1 && text[0] == 'r' && is_digit(text[1])) return parse_range_rule(text);
  if (text.ends_with('l') && has_any_of(text, "/")) refuse("a triangular grid is not supported");
  if (text.ends_with('v') || text.ends_with('h')) {
    neighbourhood = text.ends_with('v') ? Neighbourhood::von_neumann : Neighbourhood::hexagonal;
    text.remove_suffix(1);
  }
  if (text.empty()) refuse(unknown);
  return made_of(text, decimal_digits) ? parse_numbered_rule(text, neighbourhood)
                                       : parse_count_lists(text, neighbourhood);
}

std::string spell_ranges(std::uint32_t mask) {
  std::string text;
  while (mask != 0) {
    const int first = std::countr_zero(mask);
    const int last = first + std::countr_one(mask >> first) - 1;
    text += fmt::format("{}{}", text.empty() ? "" : ",", first);
    if (last > first) text += fmt::format("-{}", last);
    mask &= ~0U << (last + 1);
  }
  return text;
}

}  // namespace

RuleText parse_rule(std::string_view text, Neighbourhood unmarked) try {
  std::string compact = lowercase(text);
  std::erase_if(compact, is_blank);
  std::string_view bare = compact;

  RuleText parsed;
  if (const std::size_t colon = bare.find(':'); colon != std::string_view::npos) {
    parsed.torus = parse_torus(bare.substr(colon + 1));
    bare = bare.substr(0, colon);
  }
  parsed.states = bare.ends_with("history") ? 7 : bare.ends_with("super") ? 26 : 2;
  if (parsed.states > 2) bare = bare.substr(0, bare.rfind(parsed.states == 7 ? "history" : "super"));
  parsed.rule = parse_bare_rule(bare, unmarked);
  return parsed;
} catch (const BadInput& cause) {
  throw BadInput("rule {}: {}", excerpt(trim(text)), cause.what());
}

Neighbourhood parse_neighbourhood(std::string_view text) {
  const std::string name = lowercase(text);
  if (name == "4" || name == "v") return Neighbourhood::von_neumann;
  if (name == "6" || name == "h") return Neighbourhood::hexagonal;
  if (name == "8") return Neighbourhood::moore;
  if (name == "12") return Neighbourhood::diamond;
  if (name == "24") return Neighbourhood::square;
  throw BadInput("{} is not a neighbourhood: choose 4, 6, 8, 12 or 24", excerpt(text));
}

std::string spell(const life::Rule& rule) {
  return rule.suits_ledger() ? life::protocol_spelling(rule) : range_spelling(rule);
}

std::string spell(const life::Rule& rule, life::Size torus) {
  return fmt::format("{}:T{},{}", spell(rule), torus.width, torus.height);
}

std::string range_spelling(const life::Rule& rule) {
  const bool is_square = rule.neighbours() == 8 || rule.neighbours() == 24;
  const char shape = is_square ? 'M' : rule.neighbourhood == Neighbourhood::hexagonal ? 'H' : 'N';
  return fmt::format("R{},C2,S{},B{},N{}", rule.radius(), spell_ranges(rule.survival),
                     spell_ranges(rule.birth), shape);
}

std::string survival_first_spelling(const life::Rule& rule) {
  std::string text = life::protocol_spelling({rule.survival, rule.birth, rule.neighbourhood});
  std::erase_if(text, [](char c) { return c == 'B' || c == 'S'; });
  return text;
}

std::optional<std::string_view> common_name(const life::Rule& rule) {
  const auto known = std::ranges::find(named_rules, spell(rule), &NamedRule::spelling);
  return known == named_rules.end() ? std::nullopt : std::optional(known->name);
}

std::uint64_t rule_number(const life::Rule& rule) {
  std::uint64_t number = 0;
  for (int count = rule.neighbours(); count >= 0; --count) {
    number = (number << 2) | (((rule.survival >> count) & 1) << 1) | ((rule.birth >> count) & 1);
  }
  return number;
}

std::uint64_t rule_count(Neighbourhood neighbourhood) {
  return std::uint64_t{4} << (2 * static_cast<int>(neighbourhood));
}

life::Rule numbered_rule(std::uint64_t number, Neighbourhood neighbourhood) {
  contract::invariant(number < rule_count(neighbourhood), "the neighbourhood has such a rule");
  life::Rule rule{0, 0, neighbourhood};
  for (int count = 0; number != 0; ++count, number >>= 2) {
    rule.birth |= static_cast<std::uint32_t>(number & 1) << count;
    rule.survival |= static_cast<std::uint32_t>((number >> 1) & 1) << count;
  }
  return rule;
}

}  // namespace client::patterns
