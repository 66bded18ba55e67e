#include "ledger/base/keys.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include "contract/base/invariant.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/text.hpp"

namespace ledger {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view pem_begin = "-----BEGIN PRIVATE KEY-----";
constexpr std::string_view pem_end = "-----END PRIVATE KEY-----";
// DER: a SEQUENCE's tag and length and the version; then the Ed25519 OID and the headers of the seed.
constexpr std::string_view der_version_1 = "\x30\x2e\x02\x01\x00"sv;
constexpr std::string_view der_ed25519 = "\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"sv;

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  contract::invariant(started, "libsodium starts");
}

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace

SigningKey::SigningKey(const Seed& seed) {
  start_sodium();
  crypto_sign_seed_keypair(public_key_.bytes.data(), secret_.data(), seed.bytes.data());
}

SigningKey::~SigningKey() { sodium_memzero(secret_.data(), secret_.size()); }

SigningKey SigningKey::generate() {
  start_sodium();
  Seed seed;
  randombytes_buf(seed.bytes.data(), seed.bytes.size());
  return SigningKey(seed);
}

tl::expected<SigningKey, std::string> SigningKey::from_pem(std::string_view text) {
  std::string pem(text);
  std::erase(pem, '\0');  // PEM is ASCII, so this is all that UTF-16 takes.
  if (pem.find("ENCRYPTED PRIVATE KEY") != std::string::npos) {
    return tl::make_unexpected("it is encrypted; decrypt it with 'openssl pkey -in FILE -out NEW'");
  }
  const std::size_t begin = pem.find(pem_begin);
  const std::size_t end = pem.find(pem_end, begin == std::string::npos ? begin : begin + pem_begin.size());
  if (end == std::string::npos) return tl::make_unexpected("it has no PEM block named PRIVATE KEY");

  std::string body = pem.substr(begin + pem_begin.size(), end - begin - pem_begin.size());
  std::erase_if(body, [](char c) { return " \t\r\n"sv.find(c) != std::string_view::npos; });
  const auto der = from_base64(body);
  if (!der) return tl::make_unexpected("its base64 is damaged");

  // After the SEQUENCE's length come three bytes of version. A length over 127 says how many bytes it takes.
  const auto first_of_length = static_cast<std::uint8_t>(der->size() > 1 ? (*der)[1] : 0);
  const std::size_t head_bytes = der_version_1.size() + (first_of_length > 127 ? first_of_length - 128 : 0);
  std::string_view rest = std::string_view(*der).substr(std::min(head_bytes, der->size()));
  if (!rest.starts_with(der_ed25519) || rest.size() < der_ed25519.size() + Seed::size)
    return tl::make_unexpected("it is not an Ed25519 key");
  rest.remove_prefix(der_ed25519.size());
  SigningKey key(*Seed::from_raw(rest.substr(0, Seed::size)));
  // Version 2 may end in the public key, as a BIT STRING that libraries wrap in different ways.
  const bool has_public_key = (*der)[head_bytes - 1] == 1 && rest.size() > Seed::size + PublicKey::size + 2 &&
                              rest.substr(rest.size() - PublicKey::size - 2).starts_with("\x21\x00"sv);
  if (has_public_key && !rest.ends_with(key.public_key().raw()))
    return tl::make_unexpected("it is damaged: its public key is not that of its private key");
  return key;
}

SigningKey SigningKey::load(const std::filesystem::path& path) {
  const auto key = from_pem(read_file(path, limits::key_file_bytes));
  if (!key) throw BadInput(fmt::format("cannot use {} as a key: {}", path.string(), key.error()));
  return *key;
}

std::string SigningKey::to_pem() const {
  std::string der = std::string(der_version_1).append(der_ed25519);
  der.append(secret_.begin(), secret_.begin() + Seed::size);
  return fmt::format("{}\n{}\n{}\n", pem_begin, to_base64(der), pem_end);
}

bool SigningKey::save_new(const std::filesystem::path& path) const {
  make_folders(path.parent_path(), 0700);
  return create_secret_file(path, to_pem());
}

Signature SigningKey::sign(std::string_view message) const {
  Signature signature;
  crypto_sign_detached(signature.bytes.data(), nullptr, bytes_of(message), message.size(), secret_.data());
  return signature;
}

bool signature_is_valid(const PublicKey& signer, std::string_view message, const Signature& signature) {
  start_sodium();
  return crypto_sign_verify_detached(signature.bytes.data(), bytes_of(message), message.size(),
                                     signer.bytes.data()) == 0;
}

bool has_prime_order(const PublicKey& key) {
  return crypto_core_ed25519_is_valid_point(key.bytes.data()) == 1;
}

}  // namespace ledger
