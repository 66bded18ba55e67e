#include "contract/base/crypto.hpp"

// OpenSSL 3's newer API allocates memory for each hash, which is slow for our many short inputs.
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>
#include <sodium.h>

#include "contract/base/invariant.hpp"

namespace contract {

Hash sha256(std::initializer_list<std::string_view> parts) {
  SHA256_CTX state;
  SHA256_Init(&state);
  for (const std::string_view part : parts) SHA256_Update(&state, part.data(), part.size());
  Hash hash;
  SHA256_Final(hash.bytes.data(), &state);
  return hash;
}

bool signature_is_valid(const PublicKey& signer, std::string_view message, const Signature& signature) {
  static const bool started = sodium_init() >= 0;
  invariant(started, "libsodium starts");
  return crypto_sign_verify_detached(signature.bytes.data(),
                                     reinterpret_cast<const unsigned char*>(message.data()), message.size(),
                                     signer.bytes.data()) == 0;
}

bool has_prime_order(const PublicKey& key) {
  return crypto_core_ed25519_is_valid_point(key.bytes.data()) == 1;
}

}  // namespace contract
