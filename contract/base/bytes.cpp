#include "contract/base/bytes.hpp"

#include <sodium.h>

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
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  for (const std::string_view part : parts) {
    crypto_hash_sha256_update(&state, reinterpret_cast<const unsigned char*>(part.data()), part.size());
  }
  Hash hash;
  crypto_hash_sha256_final(&state, hash.bytes.data());
  return hash;
}

}  // namespace contract
