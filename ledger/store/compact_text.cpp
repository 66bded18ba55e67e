#include "ledger/store/compact_text.hpp"

#include <algorithm>
#include <array>

#include "contract/base/invariant.hpp"
#include "ledger/format/vocabulary.hpp"

namespace ledger {
namespace {

constexpr std::uint8_t hex_code = 0x80;
constexpr std::uint8_t first_phrase_code = 0x81;

// These and their order are part of the stored format. The first that matches is used.
constexpr auto phrases = std::to_array<std::string_view>(
    {"lifeledger/1 transaction\nledger ", "\nsender ", "\nnonce ", "\nexpires ", "\nevolve infinite",
     "\nsignature ", "\ntime ", "\nevolved infinite ", "lifeledger/2 transaction\nledger ", "\nsigner ",
     "\nevolve ", "\nevolved ", "\nexpect infinite ", "\ngive_life ", "\nrevived ", "token ", " unused"});

/// The length of the first word, or 1 if the text starts with a separator.
std::size_t first_word_length(std::string_view text) {
  const auto ends_word = [](std::uint8_t c) {
    contract::invariant(c < hex_code, "stored text is ASCII");
    return c <= ' ';
  };
  return std::max<std::size_t>(1, std::ranges::find_if(text, ends_word) - text.begin());
}

}  // namespace

std::string compact(std::string_view text) {
  std::string stored;
  stored.reserve(text.size());
  const auto comes_next = [&](std::string_view phrase) {
    return text.size() > 1 && text[1] == phrase[1] && text.starts_with(phrase);
  };
  for (std::size_t taken = 0; !text.empty(); text.remove_prefix(taken)) {
    if (const auto* phrase = std::ranges::find_if(phrases, comes_next); phrase != phrases.end()) {
      stored += static_cast<char>(first_phrase_code + (phrase - phrases.begin()));
      taken = phrase->size();
    } else if (const std::optional<Hash> bytes = Hash::parse(text.substr(0, 2 * Hash::size))) {
      (stored += static_cast<char>(hex_code)) += bytes->raw();
      taken = 2 * Hash::size;
    } else {
      taken = first_word_length(text);
      stored += text.substr(0, taken);
    }
  }
  return stored;
}

std::string expand(std::string_view stored) {
  std::string text;
  text.reserve(3 * stored.size());
  while (!stored.empty()) {
    const auto code = static_cast<std::uint8_t>(stored.front());
    stored.remove_prefix(1);
    if (const auto bytes = code == hex_code ? Hash::from_raw(stored.substr(0, Hash::size)) : std::nullopt) {
      bytes->append_hex_to(text);
      stored.remove_prefix(Hash::size);
    } else if (code >= first_phrase_code && code < first_phrase_code + phrases.size()) {
      text += phrases[code - first_phrase_code];
    } else {
      text += static_cast<char>(code);
    }
  }
  return text;
}

}  // namespace ledger
