#pragma once

// Ed25519 keys. Only libsodium signs and verifies, because other libraries accept signatures that it rejects.

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "contract/base/crypto.hpp"
#include "ledger/base/errors.hpp"

namespace ledger {

using contract::has_prime_order;
using contract::PublicKey;
using contract::Signature;
using contract::signature_is_valid;
using Seed = contract::Bytes<32, struct SeedTag>;

/// Called only if a key turns out to be encrypted.
using AskPassphrase = std::function<std::string()>;

class SigningKey {
 public:
  explicit SigningKey(const Seed& seed);
  SigningKey(const SigningKey&) = default;
  SigningKey& operator=(const SigningKey&) = default;
  ~SigningKey();

  [[nodiscard]] static SigningKey generate();
  /// Reads PKCS#8 version 1 or 2, as `openssl genpkey` writes it. The error never quotes the text. Without
  /// `ask`, an encrypted key is an error.
  [[nodiscard]] static OrError<SigningKey> from_pem(std::string_view pem, const AskPassphrase& ask = {});
  [[nodiscard]] static SigningKey load(const std::filesystem::path& path);

  [[nodiscard]] std::string to_pem() const;
  /// Encrypted PKCS#8, with PBES2.
  [[nodiscard]] std::string to_encrypted_pem(std::string_view passphrase) const;
  /// Returns false, and changes nothing, if the file exists.
  [[nodiscard]] bool save_new(const std::filesystem::path& path) const;

  [[nodiscard]] const PublicKey& public_key() const { return public_key_; }
  [[nodiscard]] Seed seed() const;
  [[nodiscard]] Signature sign(std::string_view message) const;

 private:
  PublicKey public_key_;
  std::array<std::uint8_t, 64> secret_{};
};

/// The text of a key file. Throws `BadInput` if it is binary, with the remedy if it is DER.
[[nodiscard]] std::string read_key_file(const std::filesystem::path& path);
[[nodiscard]] bool is_encrypted_pem(std::string_view pem);
/// Reads what `openssl pkey -pubout` writes.
[[nodiscard]] OrError<PublicKey> public_key_from_pem(std::string_view pem);

}  // namespace ledger
