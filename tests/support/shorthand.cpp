#include "tests/support/shorthand.hpp"

namespace support {

std::vector<ledger::Call> calls_from(std::string_view script) {
  // With a signer the text is in version 2, whatever its calls.
  std::string text = ledger::to_text(ledger::Transaction{.signer = ledger::PublicKey{{1}}});
  for (std::string_view line : ledger::split(script, ';')) {
    if (line.starts_with(' ')) line.remove_prefix(1);
    const std::vector<std::string_view> factors = ledger::split(line, '*');
    const std::uint64_t times = factors.size() == 2 ? ledger::parse_number(factors[0]).value() : 1;
    for (std::uint64_t i = 0; i < times; ++i) text.append(factors.back()).push_back('\n');
  }
  text += "signature " + ledger::Signature{}.hex() + "\n";
  ledger::Lines lines(text);
  return contract::take_transaction(lines).value().body.calls;
}

}  // namespace support
