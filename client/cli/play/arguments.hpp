#pragma once

// Parses what a user types or pastes. Bad values throw `BadInput`.

#include "client/api/vocabulary.hpp"
#include "client/patterns/read.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/log/note.hpp"

namespace client::cli {

template <typename Bytes>
Bytes hex_flag(std::string_view text, std::string_view what) {
  const auto value = Bytes::parse(ledger::pasted_hex(text));
  if (!value) throw BadInput("'{}' is not {}, which is 64 hex digits", text, what);
  return *value;
}

[[nodiscard]] inline GameId game_flag(std::string_view text) {
  const std::optional<GameId> game = ledger::parse_game(text == "Infinite" ? "infinite" : text);
  if (!game) throw BadInput("'{}' is not a game: give 'infinite', or a number from 'lifeledger games'", text);
  return *game;
}

[[nodiscard]] inline std::uint64_t number_flag(std::string_view text, std::string_view what) {
  while (text.size() > 1 && text.starts_with('0')) text.remove_prefix(1);
  const std::optional<std::uint64_t> number = ledger::parse_number(text);
  if (!number) throw BadInput("'{}' is not {}, which is a whole number below 2^53", text, what);
  return *number;
}

/// Takes upper case, `0x` and spaces too.
[[nodiscard]] inline Account account_flag(std::string_view text) {
  return hex_flag<Account>(text, "an account");
}
[[nodiscard]] inline Hash hash_flag(std::string_view text, std::string_view what) {
  return hex_flag<Hash>(text, what);
}

[[nodiscard]] inline std::optional<ledger::VerifierKey> key_flag(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  auto key = ledger::VerifierKey::parse(*text);
  if (!key) throw BadInput("'{}' is not a verifier key, which reads NAME+8 hex digits+base64", *text);
  return key;
}

/// Reads a text file, and normalises its encoding and line ends. If it `is_verbatim`, only the blank lines
/// around it and its last line end are normalised.
[[nodiscard]] inline std::string read_pasted_file(const std::string& path, std::size_t max_bytes,
                                                  bool (*is_verbatim)(std::string_view) = nullptr) {
  std::string bytes = ledger::read_file(path, 2 * max_bytes);
  try {
    const std::string text =
        is_verbatim != nullptr && is_verbatim(bytes) ? bytes : patterns::decode(std::move(bytes));
    const std::size_t begin = text.find_first_not_of('\n');
    if (begin == std::string::npos) throw BadInput("it is empty");
    return text.substr(begin, text.find_last_not_of('\n') + 1 - begin) + '\n';
  } catch (const BadInput& error) {
    throw BadInput("cannot read {}: {}", path, error.what());
  }
}

}  // namespace client::cli
