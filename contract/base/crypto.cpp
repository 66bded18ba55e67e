#include "contract/base/crypto.hpp"

// OpenSSL 3's newer API allocates memory for each hash, which is slow for our many short inputs.
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>
#include <sodium.h>

#include <algorithm>

#include "contract/base/invariant.hpp"

namespace contract {
namespace {

// These tables are faster than libsodium's constant-time hex codec, and nothing here is secret.
constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr auto digit_pairs = [] {
  std::array<std::array<char, 2>, 256> pairs{};
  for (std::size_t byte = 0; byte < pairs.size(); ++byte)
    pairs[byte] = {hex_digits[byte >> 4], hex_digits[byte & 15]};
  return pairs;
}();
constexpr std::uint8_t not_a_digit = 0xff;
constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_a_digit);
  for (std::uint8_t value = 0; value < 16; ++value)
    values[static_cast<std::uint8_t>(hex_digits[value])] = value;
  return values;
}();

}  // namespace

void append_hex(std::string& text, std::span<const std::uint8_t> bytes) {
  text.resize(text.size() + 2 * bytes.size());
  char* out = text.data() + text.size() - 2 * bytes.size();
  for (const std::uint8_t byte : bytes) out = std::ranges::copy(digit_pairs[byte], out).out;
}

bool from_hex(std::string_view hex, std::span<std::uint8_t> bytes) {
  if (hex.size() != bytes.size() * 2) return false;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::uint8_t high = digit_values[static_cast<std::uint8_t>(hex[2 * i])];
    const std::uint8_t low = digit_values[static_cast<std::uint8_t>(hex[2 * i + 1])];
    if ((high | low) == not_a_digit) return false;
    bytes[i] = static_cast<std::uint8_t>(high << 4 | low);
  }
  return true;
}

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
