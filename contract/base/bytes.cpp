#include "contract/base/bytes.hpp"

// The calls that OpenSSL 3 prefers allocate for each hash, and ours are many and short.
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

namespace contract {
namespace {

// Tables, because libsodium's hex codec pays for constant time, and nothing here is secret.
constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr std::uint8_t not_a_digit = 0xff;
constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_a_digit);
  for (std::uint8_t value = 0; value < 16; ++value)
    values[static_cast<std::uint8_t>(hex_digits[value])] = value;
  return values;
}();

}  // namespace

std::string to_hex(std::span<const std::uint8_t> bytes) {
  std::string hex(bytes.size() * 2, '0');
  char* out = hex.data();
  for (const std::uint8_t byte : bytes) {
    *out++ = hex_digits[byte >> 4];
    *out++ = hex_digits[byte & 15];
  }
  return hex;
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

}  // namespace contract
