#include "contract/base/signature.hpp"

#include <sodium.h>

#include "contract/base/invariant.hpp"

namespace contract {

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
