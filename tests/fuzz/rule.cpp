// Any text is refused with a message, or is a rule whose spellings all read back as itself.

#include <cstddef>
#include <cstdint>

#include "client/patterns/rules.hpp"
#include "contract/base/invariant.hpp"
#include "ledger/base/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace client::patterns;
  life::Rule rule;
  try {
    rule = parse_rule({reinterpret_cast<const char*>(data), size}).rule;
  } catch (const ledger::BadInput&) {
    return 0;
  }
  contract::invariant(parse_rule(spell(rule)).rule == rule, "the spelling reads back");
  contract::invariant(parse_rule(range_spelling(rule)).rule == rule, "the range spelling reads back");
  contract::invariant(numbered_rule(rule_number(rule), rule.neighbourhood) == rule, "the number reads back");
  return 0;
}
