#pragma once

// Ed25519 verification. Only libsodium may do it, because other libraries accept signatures that it rejects.

#include "contract/base/bytes.hpp"

namespace contract {

using Signature = Bytes<64, struct SignatureTag>;

[[nodiscard]] bool signature_is_valid(const PublicKey& signer, std::string_view message,
                                      const Signature& signature);
[[nodiscard]] bool has_prime_order(const PublicKey& key);

}  // namespace contract
