// Reads and writes keys as PEM files.

#include <fmt/core.h>
#include <openssl/asn1t.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/x509.h>

#include <memory>

#include "ledger/base/errors.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/keys.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/base/text.hpp"

namespace ledger {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view plain_label = "PRIVATE KEY";
constexpr std::string_view encrypted_label = "ENCRYPTED PRIVATE KEY";
/// The DER of a PKCS#8 version 1 Ed25519 key up to its seed, and of a public key up to its bytes.
constexpr std::string_view der_before_seed =
    "\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"sv;
constexpr std::string_view der_before_public_key = "\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00"sv;

constexpr const char* public_key_remedy =
    "it is a public key, which cannot sign; name the file with its private key instead";
// ssh-keygen cannot convert an Ed25519 key to PKCS#8.
constexpr const char* new_key_remedy =
    "make a separate key with 'openssl genpkey -algorithm ed25519 -out NEW', or a wallet with 'lifeledger "
    "keygen'";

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

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

/// The base64 of the first block with that label. OpenSSL's PEM reader rejects a block that was indented or
/// rewrapped, as pasted keys often are.
std::optional<std::string> pem_body(std::string_view text, std::string_view label) {
  const std::string first_line = fmt::format("-----BEGIN {}-----", label);
  const std::size_t begin = text.find(first_line);
  if (begin == std::string::npos) return std::nullopt;
  text.remove_prefix(begin + first_line.size());
  const std::size_t end = text.find(fmt::format("-----END {}-----", label));
  if (end == std::string::npos) return std::nullopt;
  std::string body(text.substr(0, end));
  std::erase_if(body, [](char c) { return blanks.find(c) != std::string_view::npos; });
  return body;
}

bool is_openssh_key(std::string_view text) {
  return contains(text, "OPENSSH PRIVATE KEY") || contains(text, "SSH2 PUBLIC KEY") ||
         contains(text, "ssh-ed25519 AAAA") || contains(text, "ssh-rsa AAAA") ||
         contains(text, "ecdsa-sha2-");
}

std::string why_no_private_key(std::string_view text) {
  if (is_openssh_key(text)) {
    return fmt::format("it is an OpenSSH {} key, which is for SSH only; {}",
                       contains(text, plain_label) ? "private" : "public", new_key_remedy);
  }
  if (contains(text, "PUBLIC KEY-----")) return public_key_remedy;
  if (PublicKey::parse(pasted_hex(text)))
    return "it holds only 64 hex digits, as a public key or an account does; name the PEM file with the "
           "private key";
  if (contains(text, "BEGIN RSA PRIVATE KEY") || contains(text, "BEGIN EC PRIVATE KEY"))
    return fmt::format("it is not an Ed25519 key; {}", new_key_remedy);
  return "it has no PEM block named PRIVATE KEY";
}

OrError<std::string> decrypt(std::string_view der, const AskPassphrase& ask) {
  const auto encrypted = parse_der<X509_SIG>(der, ASN1_ITEM_rptr(X509_SIG));
  if (!encrypted) return reject("it is damaged: its encrypted block cannot be read");
  if (!ask) return reject("it is encrypted; decrypt it with 'openssl pkey -in FILE -out NEW'");
  const X509_ALGOR* algorithm = nullptr;
  const ASN1_OCTET_STRING* cipher_text = nullptr;
  X509_SIG_get0(encrypted.get(), &algorithm, &cipher_text);

  const std::string passphrase = ask();
  unsigned char* bytes = nullptr;
  int length = 0;
  std::string plain;
  if (PKCS12_pbe_crypt(algorithm, passphrase.data(), static_cast<int>(passphrase.size()), cipher_text->data,
                       cipher_text->length, &bytes, &length, 0) != nullptr) {
    plain.assign(bytes, bytes + length);
    OPENSSL_clear_free(bytes, plain.size());
  }
  // One wrong passphrase in 256 gives valid padding, so the result is parsed too.
  if (!parse_der<OneAsymmetricKey>(plain, ASN1_ITEM_rptr(OneAsymmetricKey)))
    return reject("the passphrase is wrong, or the file is damaged");
  return plain;
}

OrError<SigningKey> key_from_der(std::string_view der) {
  const auto pkcs8 = parse_der<OneAsymmetricKey>(der, ASN1_ITEM_rptr(OneAsymmetricKey));
  if (!pkcs8 || OBJ_obj2nid(pkcs8->algorithm->algorithm) != NID_ED25519 ||
      pkcs8->algorithm->parameter != nullptr)
    return reject("it is not an Ed25519 key; {}", new_key_remedy);
  const auto octets =
      parse_der<ASN1_OCTET_STRING>(contents_of(pkcs8->private_key), ASN1_ITEM_rptr(ASN1_OCTET_STRING));
  const auto seed = Seed::from_raw(octets ? contents_of(octets.get()) : "");
  if (!seed) return reject("it is damaged: its private key is not 32 bytes long");
  SigningKey key(*seed);
  if (pkcs8->public_key != nullptr && contents_of(pkcs8->public_key) != key.public_key().raw())
    return reject("it is damaged: its public key is not that of its private key");
  return key;
}

std::string der_of(const Seed& seed) { return std::string(der_before_seed).append(seed.raw()); }

}  // namespace

OrError<SigningKey> SigningKey::from_pem(std::string_view pem, const AskPassphrase& ask) {
  const bool is_encrypted = is_encrypted_pem(pem);
  const std::optional<std::string> body = pem_body(pem, is_encrypted ? encrypted_label : plain_label);
  if (!body) return reject(why_no_private_key(pem));
  const auto der = from_base64(*body);
  if (!der) return reject("its base64 is damaged");
  return is_encrypted ? decrypt(*der, ask).and_then(key_from_der) : key_from_der(*der);
}

SigningKey SigningKey::load(const std::filesystem::path& path) {
  const auto key = from_pem(read_key_file(path));
  if (!key) throw BadInput("cannot use {} as a key: {}", path.string(), key.error());
  return *key;
}

std::string SigningKey::to_pem() const {
  return fmt::format("-----BEGIN {0}-----\n{1}\n-----END {0}-----\n", plain_label, to_base64(der_of(seed())));
}

std::string SigningKey::to_encrypted_pem(std::string_view passphrase) const {
  // PBKDF2 with SHA-256, because browsers have it too.
  constexpr int iterations = 600'000;
  constexpr int salt_bytes = 16;
  const auto plain = parse_der<PKCS8_PRIV_KEY_INFO>(der_of(seed()), ASN1_ITEM_rptr(PKCS8_PRIV_KEY_INFO));
  const std::unique_ptr<X509_SIG, decltype(&X509_SIG_free)> encrypted(
      PKCS8_encrypt(NID_hmacWithSHA256, EVP_aes_256_cbc(), passphrase.data(),
                    static_cast<int>(passphrase.size()), nullptr, salt_bytes, iterations, plain.get()),
      X509_SIG_free);
  const std::unique_ptr<BIO, decltype(&BIO_free)> pem(BIO_new(BIO_s_mem()), BIO_free);
  if (!encrypted || !pem || PEM_write_bio_PKCS8(pem.get(), encrypted.get()) != 1)
    throw std::runtime_error("OpenSSL could not encrypt the key");
  char* text = nullptr;
  const auto length = static_cast<std::size_t>(BIO_get_mem_data(pem.get(), &text));
  return {text, length};
}

bool SigningKey::save_new(const std::filesystem::path& path) const {
  make_folders(path.parent_path(), 0700);
  return create_secret_file(path, to_pem());
}

bool is_encrypted_pem(std::string_view pem) { return pem_body(pem, encrypted_label).has_value(); }

OrError<PublicKey> public_key_from_pem(std::string_view pem) {
  const std::optional<std::string> body = pem_body(pem, "PUBLIC KEY");
  if (!body)
    return reject(is_openssh_key(pem) ? why_no_private_key(pem) : "it has no PEM block named PUBLIC KEY");
  const std::string der = from_base64(*body).value_or("");
  const auto key = der.starts_with(der_before_public_key)
                       ? PublicKey::from_raw(std::string_view(der).substr(der_before_public_key.size()))
                       : std::nullopt;
  if (!key) return reject("it is damaged, or is not an Ed25519 key");
  return *key;
}

std::string read_key_file(const std::filesystem::path& path) {
  std::string bytes = read_file(path, limits::key_file_bytes);
  if (parse_der<OneAsymmetricKey>(bytes, ASN1_ITEM_rptr(OneAsymmetricKey)) ||
      parse_der<X509_SIG>(bytes, ASN1_ITEM_rptr(X509_SIG))) {
    throw BadInput(
        "cannot use {} as a key: it is a DER file; convert it to PEM with 'openssl pkey -inform DER -in FILE "
        "-out NEW'",
        path.string());
  }
  if (parse_der<X509_PUBKEY>(bytes, ASN1_ITEM_rptr(X509_PUBKEY))) {
    throw BadInput(
        "cannot use {} as a key: it is a public key in a DER file. To sign, name the file with its private "
        "key; to "
        "grant it, convert it with 'openssl pkey -pubin -inform DER -in FILE -out NEW'",
        path.string());
  }
  auto text = decode_text(std::move(bytes));
  if (!text) throw BadInput("{}: {}", path.string(), text.error());
  return std::move(*text);
}

}  // namespace ledger
