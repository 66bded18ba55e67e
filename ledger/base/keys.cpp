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

constexpr std::size_t version_bytes = 3;

/// What a DER SEQUENCE holds, or nothing if it is not exactly one. A length over 127 takes bytes of its own.
std::string_view sequence_in(std::string_view der) {
  if (der.size() < 4 || der[0] != der_version_1[0]) return {};
  const auto byte = [&](std::size_t at) { return std::size_t{static_cast<std::uint8_t>(der[at])}; };
  const std::size_t head = byte(1) == 0x82 ? 4 : byte(1) == 0x81 ? 3 : 2;
  const std::size_t length = head == 4 ? byte(2) << 8 | byte(3) : byte(head - 1);
  return length == der.size() - head ? der.substr(head) : std::string_view();
}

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

  std::string_view rest = sequence_in(*der);
  const bool is_version_2 = rest.starts_with("\x02\x01\x01"sv);
  rest.remove_prefix(std::min(version_bytes, rest.size()));
  if (!rest.starts_with(der_ed25519) || rest.size() < der_ed25519.size() + Seed::size)
    return tl::make_unexpected("it is not an Ed25519 key");
  rest.remove_prefix(der_ed25519.size());
  SigningKey key(*Seed::from_raw(rest.substr(0, Seed::size)));
  // Version 2 may end in the public key, as a BIT STRING that libraries wrap in different ways.
  const bool has_public_key = is_version_2 && rest.size() > Seed::size + PublicKey::size + 2 &&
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

}  // namespace ledger
