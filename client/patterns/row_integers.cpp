#include "client/patterns/row_integers.hpp"

#include <charconv>

#include "client/patterns/scanning.hpp"
#include "contract/life/board.hpp"

namespace client::patterns {

using Wide = __uint128_t;

std::optional<std::vector<std::uint64_t>> parse_row_integer(std::string_view text) {
  const int base = take_prefix(text, "0x") ? 16 : take_prefix(text, "0b") ? 2 : 10;
  if (text.empty() || text.size() > life::max_side) return std::nullopt;

  std::vector<std::uint64_t> words;
  while (!text.empty()) {
    const std::string_view digits = text.substr(0, 15);  // They fit a word in any of the bases.
    text.remove_prefix(digits.size());
    std::uint64_t value = 0;
    const char* const stop = std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ptr;
    if (stop != digits.data() + digits.size()) return std::nullopt;

    std::uint64_t scale = 1;
    for (std::size_t i = 0; i < digits.size(); ++i) scale *= static_cast<std::uint64_t>(base);
    Wide carry = value;
    for (std::uint64_t& word : words) {
      carry += Wide{word} * scale;
      word = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) words.push_back(static_cast<std::uint64_t>(carry));
  }
  return words;
}

}  // namespace client::patterns
