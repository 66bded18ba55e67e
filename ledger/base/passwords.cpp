#include "ledger/base/passwords.hpp"

#include <algorithm>

#include "ledger/base/text.hpp"

namespace ledger {

std::string without_passwords(std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  std::string result;
  while (!text.empty()) {
    std::string_view word = text.substr(0, std::min(text.find_first_of(blanks), text.size() - 1) + 1);
    text.remove_prefix(word.size());
    const std::size_t at = word.rfind('@');
    const std::size_t colon = word.find(':');
    const std::size_t user = colon != none && word.substr(colon).starts_with("://") ? colon + 3 : 0;
    if (at != none && word.find(':', user) < at) {
      result += word.substr(0, user);
      word.remove_prefix(at + 1);
    }
    result += word;
  }
  return result;
}

}  // namespace ledger
