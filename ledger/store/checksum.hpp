#pragma once

#include <endian.h>
#include <sodium.h>

#include <array>
#include <string>

#include "ledger/store/sqlite.hpp"

namespace ledger {

/// A checksum of a row's kind, key and values, which detects a row that was changed or moved. It has no
/// secret, so it guards only against accidents. The algorithm and its inputs are part of the stored format.
class Checksum {
 public:
  template <typename... Fields>
  [[nodiscard]] static std::uint64_t of(const Fields&... fields) {
    Checksum sum;
    sum.bytes_.reserve(128);
    (sum.add(fields), ...);
    return sum.value();
  }

 private:
  void add(std::uint64_t number) {
    const std::uint64_t little_endian = htole64(number);
    bytes_.append(reinterpret_cast<const char*>(&little_endian), sizeof little_endian);
  }

  void add(GameId game) { add(static_cast<std::uint64_t>(game)); }

  void add(std::string_view bytes) {
    add(bytes.size());
    bytes_ += bytes;
  }

  [[nodiscard]] std::uint64_t value() const {
    constexpr std::array<std::uint8_t, crypto_shorthash_siphash24_KEYBYTES> no_key{};
    std::array<std::uint8_t, crypto_shorthash_siphash24_BYTES> hash{};
    crypto_shorthash_siphash24(hash.data(), reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                               bytes_.size(), no_key.data());
    std::uint64_t value = 0;
    for (const std::uint8_t byte : hash) value = value << 8 | byte;
    return value;
  }

  std::string bytes_;
};

}  // namespace ledger
