#pragma once

// Hashes, public keys and signatures: byte arrays of fixed size that are written in hex.

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace contract {

/// A byte array of fixed size. The tag makes distinct types, so that a key cannot be passed as a hash.
template <std::size_t Size, typename Tag>
struct Bytes {
  static constexpr std::size_t size = Size;
  std::array<std::uint8_t, Size> bytes{};

  /// Accepts only lower case. The loops here have a fixed length and no branch, so compilers vectorise them.
  [[nodiscard]] static std::optional<Bytes> parse(std::string_view hex) {
    if (hex.size() != 2 * Size) return std::nullopt;
    std::array<std::uint8_t, 2 * Size> digits{};
    std::uint8_t all_bits = 0;
    for (std::size_t i = 0; i < digits.size(); ++i) {
      const auto decimal = static_cast<std::uint8_t>(hex[i] - '0');
      const auto letter = static_cast<std::uint8_t>(hex[i] - 'a');
      const std::uint8_t otherwise = letter < 6 ? letter + 10 : 16;
      digits[i] = decimal < 10 ? decimal : otherwise;
      all_bits |= digits[i];
    }
    if (all_bits >= 16) return std::nullopt;
    Bytes value;
    for (std::size_t i = 0; i < Size; ++i)
      value.bytes[i] = static_cast<std::uint8_t>(digits[2 * i] << 4 | digits[2 * i + 1]);
    return value;
  }
  [[nodiscard]] static std::optional<Bytes> from_raw(std::string_view raw) {
    if (raw.size() != Size) return std::nullopt;
    Bytes value;
    std::memcpy(value.bytes.data(), raw.data(), raw.size());
    return value;
  }

  void append_hex_to(std::string& text) const {
    const auto digit = [](std::uint8_t value) {
      return static_cast<char>(value + (value < 10 ? '0' : 'a' - 10));
    };
    std::array<char, 2 * Size> digits{};
    for (std::size_t i = 0; i < Size; ++i) {
      digits[2 * i] = digit(bytes[i] >> 4);
      digits[2 * i + 1] = digit(bytes[i] & 15);
    }
    text.append(digits.data(), digits.size());
  }
  [[nodiscard]] std::string hex() const {
    std::string text;
    append_hex_to(text);
    return text;
  }
  [[nodiscard]] std::string_view raw() const { return {reinterpret_cast<const char*>(bytes.data()), Size}; }

  bool operator==(const Bytes&) const = default;
  std::strong_ordering operator<=>(const Bytes& other) const { return raw() <=> other.raw(); }
};

/// Ed25519.
using PublicKey = Bytes<32, struct PublicKeyTag>;
using Hash = Bytes<32, struct HashTag>;

/// SHA-256 of the parts, one after another.
[[nodiscard]] Hash sha256(std::initializer_list<std::string_view> parts);

using Signature = Bytes<64, struct SignatureTag>;

/// Only libsodium may verify, because other libraries accept signatures that it rejects.
[[nodiscard]] bool signature_is_valid(const PublicKey& signer, std::string_view message,
                                      const Signature& signature);
[[nodiscard]] bool has_prime_order(const PublicKey& key);

/// The first `size` entries of a log, identified by their Merkle root.
struct TreeHead {
  std::uint64_t size = 0;
  Hash root;
  bool operator==(const TreeHead&) const = default;
};

}  // namespace contract
