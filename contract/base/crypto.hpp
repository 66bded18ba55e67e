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

void append_hex(std::string& text, std::span<const std::uint8_t> bytes);

[[nodiscard]] inline std::string to_hex(std::span<const std::uint8_t> bytes) {
  std::string hex;
  append_hex(hex, bytes);
  return hex;
}

/// False unless `hex` is lower case and fills `bytes` exactly.
[[nodiscard]] bool from_hex(std::string_view hex, std::span<std::uint8_t> bytes);

/// A byte array of fixed size. The tag makes distinct types, so that a key cannot be passed as a hash.
template <std::size_t Size, typename Tag>
struct Bytes {
  static constexpr std::size_t size = Size;
  std::array<std::uint8_t, Size> bytes{};

  [[nodiscard]] static std::optional<Bytes> parse(std::string_view hex) {
    Bytes value;
    return from_hex(hex, value.bytes) ? std::optional(value) : std::nullopt;
  }
  [[nodiscard]] static std::optional<Bytes> from_raw(std::string_view raw) {
    if (raw.size() != Size) return std::nullopt;
    Bytes value;
    std::memcpy(value.bytes.data(), raw.data(), raw.size());
    return value;
  }

  [[nodiscard]] std::string hex() const { return to_hex(bytes); }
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
