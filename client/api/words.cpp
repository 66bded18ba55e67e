#include "client/api/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <iterator>
#include <set>
#include <span>

#include "ledger/base/pasted.hpp"

namespace client {
namespace {

using ledger::OrError;
using ledger::reject;

/// In alphabetical order. The build takes it from python-mnemonic; see tools/package/copyright.word-list.
constexpr std::array<std::string_view, 2048> word_list = {
#include <bip39_english.inc>
};

constexpr std::size_t backup_words = 24;
constexpr std::size_t bits_per_word = 11;
/// The seed, and then the first byte of its SHA-256.
using BackupBits = std::bitset<backup_words * bits_per_word>;

BackupBits bits_of(const ledger::Seed& seed) {
  BackupBits bits;
  for (const std::uint8_t byte : seed.bytes) bits = bits << 8 | BackupBits(byte);
  return bits << 8 | BackupBits(contract::sha256({seed.raw()}).bytes.front());
}

/// Reads `width` bits, which start `offset` bits from the most significant one.
std::size_t bits_at(const BackupBits& bits, std::size_t offset, std::size_t width) {
  return (bits << offset >> (bits.size() - width)).to_ulong();
}

struct WrittenWord {
  std::string text;
  std::optional<std::uint64_t> number;
  bool is_label = false;
};

struct WrittenBackup {
  std::vector<WrittenWord> words;
  std::vector<std::string> accounts;
};

/// Joins the groups of hex digits at the front of `pieces`, and removes them, if they resemble an account.
std::optional<std::string> take_account(std::span<const std::string>& pieces) {
  const auto is_group = [](std::string_view piece) {
    return resembles_account(piece) ||
           (piece.size() > 1 && piece.find_first_not_of("0123456789abcdefx") == std::string::npos);
  };
  std::string digits;
  std::size_t count = 0;
  while (count < pieces.size() && ledger::pasted_hex(digits).size() < 2 * Account::size &&
         is_group(pieces[count]))
    digits += pieces[count++];
  if (!resembles_account(digits)) return std::nullopt;
  pieces = pieces.subspan(count);
  return digits;
}

// "account" and "word" are in the list too, so they are labels only if there are too many words, or if
// "account" starts the line with the digits.
WrittenBackup split_backup(std::string_view text) {
  WrittenBackup backup;
  std::optional<std::uint64_t> number;
  std::vector<std::string> all;
  std::set<std::size_t> line_starts;
  for (const std::string& line : ledger::pasted_lines(text)) {
    line_starts.insert(all.size());
    std::ranges::move(alphanumeric_words(line), std::back_inserter(all));
  }
  for (std::span<const std::string> pieces(all); !pieces.empty();) {
    const std::size_t at = all.size() - pieces.size();
    const bool is_labelled =
        !backup.words.empty() && backup.words.back().text == "account" && !backup.words.back().is_label;
    if (auto account =
            is_labelled || resembles_account(pieces.front()) ? take_account(pieces) : std::nullopt) {
      backup.accounts.push_back(std::move(*account));
      if (is_labelled) backup.words.back().is_label = true;
      if (is_labelled && line_starts.contains(at - 1) && !line_starts.contains(at)) backup.words.pop_back();
      continue;
    }
    const std::string& piece = pieces.front();
    pieces = pieces.subspan(1);
    const std::size_t digits = std::min(piece.find_first_not_of("0123456789"), piece.size());
    if (digits > 0) {
      number = std::strtoull(piece.substr(0, digits).c_str(), nullptr, 10);
      if (!backup.words.empty() && backup.words.back().text == "word" && !backup.words.back().number)
        backup.words.back().is_label = true;
    }
    if (digits < piece.size()) backup.words.push_back({piece.substr(digits), std::exchange(number, {})});
  }
  if (backup.words.size() > backup_words)
    std::erase_if(backup.words, [](const WrittenWord& word) { return word.is_label; });
  return backup;
}

/// The first four letters identify a word, so some backups keep no more.
std::optional<std::size_t> index_in_list(std::string_view word) {
  const auto* const found = std::ranges::lower_bound(word_list, word);
  if (found == word_list.end() || (*found != word && found->substr(0, 4) != word)) return std::nullopt;
  return static_cast<std::size_t>(found - word_list.begin());
}

OrError<ledger::Seed> seed_from(std::vector<WrittenWord> words) {
  std::set<std::uint64_t> numbers;
  for (const WrittenWord& word : words) {
    if (word.number) numbers.insert(*word.number);
  }
  // If a number is missing or repeated, as in two lists of twelve, the written order counts.
  const bool is_numbered = !words.empty() && numbers.size() == words.size();
  if (is_numbered) std::ranges::sort(words, {}, &WrittenWord::number);

  BackupBits bits;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::optional<std::size_t> index = index_in_list(words[i].text);
    // A longer text may be several words that ran together.
    if (!index)
      return reject("word {}, '{:.12}', is not in the BIP-39 list; check its spelling",
                    is_numbered ? *words[i].number : i + 1, words[i].text);
    bits = bits << bits_per_word | BackupBits(*index);
  }
  std::uint64_t absent = 1;
  while (numbers.contains(absent)) ++absent;
  const std::string gap = numbers.size() > backup_words / 2 && absent <= backup_words
                              ? fmt::format("; none has the number {}", absent)
                              : "";
  if (words.size() != backup_words)
    return reject("a backup has {} words, and this has {}{}", backup_words, words.size(), gap);

  ledger::Seed seed;
  for (std::size_t i = 0; i < ledger::Seed::size; ++i)
    seed.bytes.at(i) = static_cast<std::uint8_t>(bits_at(bits, 8 * i, 8));
  if (bits_of(seed) != bits)
    return reject(
        "the checksum is wrong: every word is in the list, but one is not the right word, or they are out of "
        "order{}",
        gap);
  return seed;
}

}  // namespace

std::string words_of(const ledger::SigningKey& key) {
  const BackupBits bits = bits_of(key.seed());
  std::array<std::string_view, backup_words> words;
  for (std::size_t i = 0; i < backup_words; ++i)
    words.at(i) = word_list.at(bits_at(bits, i * bits_per_word, bits_per_word));
  return fmt::format("{}", fmt::join(words, " "));
}

OrError<Wallet> wallet_from_words(std::string_view text) {
  if (text.find("-----BEGIN") != std::string::npos)
    return reject("this is a key file, and not words; use it with --wallet");
  const WrittenBackup backup = split_backup(text);
  std::optional<Account> account;
  for (const std::string& digits : backup.accounts) {
    const OrError<Account> named = checked_account(digits);
    if (!named) return reject("the account is damaged: {}", named.error());
    if (account) return reject("there is more than one account; keep only one");
    account = *named;
  }
  return seed_from(backup.words).map([&](const ledger::Seed& seed) {
    const ledger::SigningKey key(seed);
    return Wallet{key, account.value_or(key.public_key())};
  });
}

}  // namespace client
