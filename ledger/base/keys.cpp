#include "ledger/base/keys.hpp"

#include <fmt/core.h>
#include <openssl/asn1t.h>
#include <openssl/err.h>
#include <openssl/x509.h>
#include <sodium.h>

#include <memory>

#include "contract/base/invariant.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/text.hpp"

namespace ledger {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view pem_begin = "-----BEGIN PRIVATE KEY-----";
constexpr std::string_view pem_end = "-----END PRIVATE KEY-----";
/// The DER of a PKCS#8 version 1 Ed25519 key, up to its seed.
constexpr std::string_view der_before_seed =
    "\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"sv;

/// PKCS#8 as RFC 5958 defines it. OpenSSL 3.0's own type for it rejects the public key that version 2 adds.
struct OneAsymmetricKey {
  ASN1_INTEGER* version;
  X509_ALGOR* algorithm;
  ASN1_OCTET_STRING* private_key;
  STACK_OF(ASN1_TYPE) * attributes;
  ASN1_BIT_STRING* public_key;
};

// clang-format off
ASN1_SEQUENCE(OneAsymmetricKey) = {
    ASN1_SIMPLE(OneAsymmetricKey, version, ASN1_INTEGER),
    ASN1_SIMPLE(OneAsymmetricKey, algorithm, X509_ALGOR),
    ASN1_SIMPLE(OneAsymmetricKey, private_key, ASN1_OCTET_STRING),
    ASN1_IMP_SET_OF_OPT(OneAsymmetricKey, attributes, ASN1_ANY, 0),
    ASN1_IMP_OPT(OneAsymmetricKey, public_key, ASN1_BIT_STRING, 1),
} ASN1_SEQUENCE_END(OneAsymmetricKey);
// clang-format on

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  contract::invariant(started, "libsodium starts");
}

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string_view contents_of(const ASN1_STRING* string) {
  return {reinterpret_cast<const char*>(string->data), static_cast<std::size_t>(string->length)};
}

/// Returns null unless `der` is exactly one value of that type.
template <typename Value>
std::shared_ptr<Value> parse_der(std::string_view der, const ASN1_ITEM* type) {
  const unsigned char* next = bytes_of(der);
  const std::shared_ptr<ASN1_VALUE> value(ASN1_item_d2i(nullptr, &next, std::ssize(der), type),
                                          [type](ASN1_VALUE* parsed) { ASN1_item_free(parsed, type); });
  if (!value) ERR_clear_error();  // A later TLS call on this thread would report the queued error.
  return next == bytes_of(der) + der.size() ? std::reinterpret_pointer_cast<Value>(value) : nullptr;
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

OrError<SigningKey> SigningKey::from_pem(std::string_view pem) {
  if (pem.find("ENCRYPTED PRIVATE KEY") != std::string::npos)
    return reject("it is encrypted; decrypt it with 'openssl pkey -in FILE -out NEW'");

  // OpenSSL's PEM reader rejects a block that was indented or rewrapped, as pasted keys often are.
  const std::size_t begin = pem.find(pem_begin);
  const std::size_t end = pem.find(pem_end, begin == std::string::npos ? begin : begin + pem_begin.size());
  if (end == std::string::npos) return reject("it has no PEM block named PRIVATE KEY");
  std::string body(pem.substr(0, end).substr(begin + pem_begin.size()));
  std::erase_if(body, [](char c) { return blanks.find(c) != std::string_view::npos; });
  const auto der = from_base64(body);
  if (!der) return reject("its base64 is damaged");

  const auto pkcs8 = parse_der<OneAsymmetricKey>(*der, ASN1_ITEM_rptr(OneAsymmetricKey));
  if (!pkcs8 || OBJ_obj2nid(pkcs8->algorithm->algorithm) != NID_ED25519 ||
      pkcs8->algorithm->parameter != nullptr)
    return reject("it is not an Ed25519 key");
  const auto octets =
      parse_der<ASN1_OCTET_STRING>(contents_of(pkcs8->private_key), ASN1_ITEM_rptr(ASN1_OCTET_STRING));
  const auto seed = Seed::from_raw(octets ? contents_of(octets.get()) : "");
  if (!seed) return reject("it is damaged: its private key is not 32 bytes long");
  SigningKey key(*seed);
  if (pkcs8->public_key != nullptr && contents_of(pkcs8->public_key) != key.public_key().raw())
    return reject("it is damaged: its public key is not that of its private key");
  return key;
}

SigningKey SigningKey::load(const std::filesystem::path& path) {
  const auto key = from_pem(read_text_file(path, limits::key_file_bytes));
  if (!key) throw BadInput("cannot use {} as a key: {}", path.string(), key.error());
  return *key;
}

std::string SigningKey::to_pem() const {
  std::string der(der_before_seed);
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
