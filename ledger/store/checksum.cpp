#include "ledger/store/checksum.hpp"

#include <sodium.h>

#include <array>

namespace ledger {

void Checksum::add(std::uint64_t number) {
  std::array<char, sizeof number> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(number >> 8 * i);
  bytes_.append(bytes.data(), bytes.size());
}

void Checksum::add(std::string_view bytes) {
  add(bytes.size());
  bytes_ += bytes;
}

std::uint64_t Checksum::value() const {
  constexpr std::array<std::uint8_t, crypto_shorthash_siphash24_KEYBYTES> no_key{};
  std::array<std::uint8_t, crypto_shorthash_siphash24_BYTES> hash{};
  crypto_shorthash_siphash24(hash.data(), reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size(),
                             no_key.data());
  std::uint64_t value = 0;
  for (const std::uint8_t byte : hash) value = value << 8 | byte;
  return value;
}

}  // namespace ledger
