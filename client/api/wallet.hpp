#pragma once

// A wallet is a key, and the account that it plays as. Its file is a PEM key, after an optional `account`
// line.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/api/vocabulary.hpp"
#include "ledger/base/keys.hpp"

namespace client {

using ledger::PublicKey;

struct Wallet {
  ledger::SigningKey key;
  Account account = key.public_key();

  /// What goes in a transaction's `signer`: nothing for the account's first key.
  [[nodiscard]] std::optional<PublicKey> signer() const {
    return key.public_key() == account ? std::nullopt : std::optional(key.public_key());
  }

  /// Returns false, and changes nothing, if the file exists.
  [[nodiscard]] bool save_new(const std::filesystem::path& path,
                              const std::optional<std::string>& passphrase = {}) const;
};

/// A wallet's file, which may still be encrypted. Errors are thrown as `BadInput`.
class WalletFile {
 public:
  explicit WalletFile(std::filesystem::path path);

  [[nodiscard]] bool is_protected() const { return ledger::is_encrypted_pem(text_); }
  [[nodiscard]] Wallet open(const ledger::AskPassphrase& ask) const;
  /// Asks for the passphrase only if the file has no account line.
  [[nodiscard]] Account account(const ledger::AskPassphrase& ask) const;

  /// Atomically rewrites the file. `wallet` must have the same key.
  void rewrite(const Wallet& wallet, const std::optional<std::string>& passphrase) const;

 private:
  [[noreturn]] void fail(std::string_view why) const;

  std::filesystem::path path_;
  std::string text_;
  std::optional<Account> account_;
};

/// The account that a wallet's text names, if any. Other lines outside the key are comments.
[[nodiscard]] ledger::OrError<std::optional<Account>> account_line_in(std::string_view text);

/// The runs of ASCII letters and digits, in lower case.
[[nodiscard]] std::vector<std::string> alphanumeric_words(std::string_view text);
/// Whether a word is so long, and has so many hex digits, that it can only be meant as an account.
[[nodiscard]] bool resembles_account(std::string_view word);
/// An account has no checksum, but most wrong digits give a point that no key can have.
[[nodiscard]] ledger::OrError<Account> checked_account(std::string_view hex);

}  // namespace client
