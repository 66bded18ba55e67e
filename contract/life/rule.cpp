#include "contract/life/rule.hpp"

#include "contract/base/invariant.hpp"

namespace contract::life {
namespace {

std::optional<std::uint32_t> parse_counts(std::string_view digits, int neighbours) {
  std::uint32_t mask = 0;
  int previous = -1;
  for (const char digit : digits) {
    const int count = digit - '0';
    if (count <= previous || count > neighbours) return std::nullopt;
    mask |= 1U << count;
    previous = count;
  }
  return mask;
}

std::string spell_counts(std::uint32_t mask) {
  std::string digits;
  for (int count = 0; count <= 8; ++count) {
    if (((mask >> count) & 1) != 0) digits += static_cast<char>('0' + count);
  }
  return digits;
}

}  // namespace

std::optional<Rule> parse_protocol_rule(std::string_view text) {
  Neighbourhood neighbourhood = Neighbourhood::moore;
  if (text.ends_with('V')) neighbourhood = Neighbourhood::von_neumann;
  if (text.ends_with('H')) neighbourhood = Neighbourhood::hexagonal;
  if (neighbourhood != Neighbourhood::moore) text.remove_suffix(1);

  const std::size_t middle = text.find("/S");
  if (!text.starts_with('B') || middle == std::string_view::npos) return std::nullopt;
  const auto birth = parse_counts(text.substr(1, middle - 1), static_cast<int>(neighbourhood));
  const auto survival = parse_counts(text.substr(middle + 2), static_cast<int>(neighbourhood));
  if (!birth || !survival) return std::nullopt;
  return Rule{*birth, *survival, neighbourhood};
}

std::string protocol_spelling(const Rule& rule) {
  invariant(rule.suits_ledger(), "the protocol can spell the rule");
  std::string text = "B" + spell_counts(rule.birth) + "/S" + spell_counts(rule.survival);
  if (rule.neighbourhood == Neighbourhood::von_neumann) text += 'V';
  if (rule.neighbourhood == Neighbourhood::hexagonal) text += 'H';
  return text;
}

}  // namespace contract::life
