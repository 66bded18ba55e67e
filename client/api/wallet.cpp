#include "client/api/wallet.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>

#include "ledger/base/files.hpp"
#include "ledger/base/pasted.hpp"

namespace client {
namespace {

constexpr std::string_view account_word = "account";

std::string wallet_text(const Wallet& wallet, const std::optional<std::string>& passphrase) {
  // A protected wallet always names its account, so that looking at the account needs no passphrase.
  const bool names_account = wallet.signer() || passphrase;
  return (names_account ? fmt::format("account {}\n", wallet.account.hex()) : "") +
         (passphrase ? wallet.key.to_encrypted_pem(*passphrase) : wallet.key.to_pem());
}

/// Blanks out the first PEM block, but keeps its line ends, so that line numbers stay right.
std::string outside_the_key(std::string_view text) {
  const std::size_t begin = std::min(text.find("-----BEGIN"), text.size());
  constexpr std::string_view ending = "KEY-----";
  const std::size_t last = text.find(ending, text.find("-----END", begin));
  const std::size_t end = last == std::string::npos ? text.size() : last + ending.size();
  std::string outside(text);
  std::replace_if(
      outside.begin() + static_cast<std::ptrdiff_t>(begin),
      outside.begin() + static_cast<std::ptrdiff_t>(end), [](char c) { return c != '\r' && c != '\n'; }, ' ');
  return outside;
}

bool is_mostly_hex(std::string_view word, std::ptrdiff_t min_digits) {
  const auto digits = std::ranges::count_if(word, [](unsigned char c) { return std::isxdigit(c) != 0; });
  return digits >= min_digits && 4 * digits >= 3 * std::ssize(word);
}

bool is_misspelt_account_word(std::string_view word) {
  const auto foreign =
      std::ranges::count_if(word, [](char c) { return account_word.find(c) == std::string::npos; });
  return word.size() >= 4 && foreign <= 1;
}

/// The digits on an account line, or nothing for a comment such as "account of my bot". A damaged line must
/// not pass as a comment, or the wallet would silently play as another account.
ledger::OrError<std::optional<std::string>> account_digits_on(std::string_view line) {
  const std::vector<std::string> words = alphanumeric_words(line.substr(0, line.find('#')));
  if (words.empty()) return std::nullopt;
  const auto digits = std::ranges::find_if(words, resembles_account);
  if (digits != words.end()) {
    if (words.size() == 1 || (digits != words.begin() && digits[-1] == account_word)) return *digits;
    if (words.front() != account_word && is_misspelt_account_word(words.front()))
      return ledger::reject("it must start with the word 'account'");
  }
  if (words.front() != account_word) return std::nullopt;
  const std::string rest = fmt::format("{}", fmt::join(words.begin() + 1, words.end(), ""));
  return rest.empty() || is_mostly_hex(rest, words.size() == 2 ? 4 : 16) ? std::optional(rest) : std::nullopt;
}

}  // namespace

std::vector<std::string> alphanumeric_words(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char c : ledger::lowercase(text)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool resembles_account(std::string_view word) { return is_mostly_hex(word, 16); }

ledger::OrError<Account> checked_account(std::string_view hex) {
  const std::string digits = ledger::pasted_hex(hex);
  const std::optional<Account> account = Account::parse(digits);
  if (account && ledger::has_prime_order(*account)) return *account;
  if (account) return ledger::reject("no key has these 64 digits, so one of them is wrong");
  if (digits.size() == 2 * Account::size)
    return ledger::reject("one of its 64 characters is not a hex digit");
  return ledger::reject("it has {}, and must have 64 hex digits",
                        ledger::counted(digits.size(), "character"));
}

ledger::OrError<std::optional<Account>> account_line_in(std::string_view text) {
  std::optional<Account> found;
  std::size_t number = 0;
  for (const std::string& line : ledger::pasted_lines(outside_the_key(text))) {
    ++number;
    const auto digits = account_digits_on(line);
    if (digits && !*digits) continue;
    const auto account = digits.and_then([](const auto& hex) { return checked_account(*hex); });
    if (!account) {
      return ledger::reject(
          "the account on line {} is damaged: {}. Correct the line, or start it with # if it is a comment",
          number, account.error());
    }
    if (found) return ledger::reject("line {} is a second account line; keep only one", number);
    found = *account;
  }
  return found;
}

bool Wallet::save_new(const std::filesystem::path& path, const std::optional<std::string>& passphrase) const {
  ledger::make_folders(path.parent_path(), 0700);
  return ledger::create_secret_file(path, wallet_text(*this, passphrase));
}

WalletFile::WalletFile(std::filesystem::path path)
    : path_(std::move(path)), text_(ledger::read_key_file(path_)) {
  // A file that holds no key is named for what it is, before its lines are looked at.
  if (const auto key = ledger::SigningKey::from_pem(text_); !key && !is_protected()) fail(key.error());
  const auto account = account_line_in(text_);
  if (!account) fail(account.error());
  account_ = *account;
}

Wallet WalletFile::open(const ledger::AskPassphrase& ask) const {
  const auto key = ledger::SigningKey::from_pem(text_, ask);
  if (!key) fail(key.error());
  return {*key, account_.value_or(key->public_key())};
}

Account WalletFile::account(const ledger::AskPassphrase& ask) const {
  return account_ ? *account_ : open(ask).account;
}

void WalletFile::rewrite(const Wallet& wallet, const std::optional<std::string>& passphrase) const {
  namespace fs = std::filesystem;
  if (text_.find("-----BEGIN") != text_.rfind("-----BEGIN"))
    throw BadInput("{} holds more than one PEM block, and the others would be lost; move them out first",
                   path_.string());
  if (path_ == "-" || !fs::is_regular_file(path_))
    throw BadInput("only a wallet in an ordinary file can be changed");
  const fs::path target = fs::canonical(path_);
  const fs::path draft = fmt::format("{}.new-{:08x}", target.string(), randombytes_random());
  if (!wallet.save_new(draft, passphrase)) throw DiskError("{} is in the way; try again", draft.string());
  fs::rename(draft, target);
  ledger::sync_to_disk(target.parent_path());
}

void WalletFile::fail(std::string_view why) const {
  throw BadInput("cannot use {} as a wallet: {}", path_.string(), why);
}

}  // namespace client
