#include "client/api/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>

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
};

struct WrittenBackup {
  std::vector<WrittenWord> words;
  std::vector<std::string> accounts;
};

// "account" is in the word list too. It is a label if it starts the account's line, or is a 25th word.
WrittenBackup split_backup(std::string_view text) {
  WrittenBackup backup;
  std::optional<std::uint64_t> number;
  std::optional<std::size_t> possible_label;
  for (const std::string& line : ledger::pasted_lines(text)) {
    const std::vector<std::string> pieces = alphanumeric_words(line);
    if (!pieces.empty() && pieces.front() == "account") {
      std::string rest = fmt::format("{}", fmt::join(pieces.begin() + 1, pieces.end(), ""));
      if (resembles_account(rest) && rest.size() <= 2 * Account::size + 2) {
        backup.accounts.push_back(std::move(rest));
        continue;
      }
    }
    for (const std::string& piece : pieces) {
      if (resembles_account(piece)) {
        backup.accounts.push_back(piece);
        if (!backup.words.empty() && backup.words.back().text == "account")
          possible_label = backup.words.size() - 1;
        continue;
      }
      const std::size_t digits = std::min(piece.find_first_not_of("0123456789"), piece.size());
      if (digits > 0) number = std::strtoull(piece.substr(0, digits).c_str(), nullptr, 10);
      if (digits < piece.size()) backup.words.push_back({piece.substr(digits), std::exchange(number, {})});
    }
  }
  if (possible_label && backup.words.size() > backup_words)
    backup.words.erase(backup.words.begin() + static_cast<std::ptrdiff_t>(*possible_label));
  return backup;
}

OrError<ledger::Seed> seed_from(std::vector<WrittenWord> words) {
  const bool is_numbered =
      std::ranges::all_of(words, [](const WrittenWord& word) { return word.number.has_value(); });
  if (is_numbered) std::ranges::stable_sort(words, {}, &WrittenWord::number);

  BackupBits bits;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto* const found = std::ranges::lower_bound(word_list, words[i].text);
    if (found == word_list.end() || *found != words[i].text) {
      // A longer text may be several words that ran together.
      return reject("word {}, '{:.12}', is not in the BIP-39 list; check its spelling",
                    is_numbered ? *words[i].number : i + 1, words[i].text);
    }
    bits = bits << bits_per_word | BackupBits(static_cast<std::size_t>(found - word_list.begin()));
  }
  if (words.size() != backup_words)
    return reject("a backup has {} words, and this has {}", backup_words, words.size());
  if (const auto twice = std::ranges::adjacent_find(words, {}, &WrittenWord::number);
      is_numbered && twice != words.end())
    return reject("two words have the number {}", *twice->number);

  ledger::Seed seed;
  for (std::size_t i = 0; i < ledger::Seed::size; ++i)
    seed.bytes.at(i) = static_cast<std::uint8_t>(bits_at(bits, 8 * i, 8));
  if (bits_of(seed) != bits)
    return reject(
        "the checksum is wrong: every word is in the list, but one is not the right word, or they are out of "
        "order");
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
