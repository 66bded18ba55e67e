#pragma once

// Public keys in the text form of C2SP signed notes. A founding entry names the log's key in this form.

#include <fmt/core.h>

#include <algorithm>

#include "contract/base/crypto.hpp"
#include "contract/base/limits.hpp"
#include "contract/base/text.hpp"

namespace contract {

/// The name of a witness. Other software chooses those, so this accepts more than `is_origin`.
[[nodiscard]] inline bool is_key_name(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char c) { return static_cast<std::uint8_t>(c) > ' ' && c != '+'; });
}

/// 1 to 255 printable ASCII characters, without a space or a `+`.
[[nodiscard]] inline bool is_origin(std::string_view name) {
  return !name.empty() && name.size() <= limits::origin_bytes &&
         std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~' && c != '+'; });
}

enum class KeyType : char { ed25519 = 0x01, cosignature = 0x04 };
using KeyId = Bytes<4, struct KeyIdTag>;

template <KeyType Type>
struct NoteKey {
  std::string name;
  PublicKey public_key;

  [[nodiscard]] static std::optional<NoteKey> parse(std::string_view text) {
    const std::string_view name = text.substr(0, text.find('+'));
    const std::size_t key_offset = name.size() + 2 * KeyId::size + 2;
    if (!(Type == KeyType::ed25519 ? is_origin(name) : is_key_name(name)) || text.size() < key_offset)
      return std::nullopt;
    const std::string bytes = from_base64(text.substr(key_offset)).value_or("");
    const auto public_key = PublicKey::from_raw(bytes.empty() ? "" : bytes.substr(1));
    if (!public_key) return std::nullopt;
    // Formatting the key and comparing checks the separators, the id and the type.
    NoteKey key{std::string(name), *public_key};
    return key.text() == text ? std::optional(key) : std::nullopt;
  }

  [[nodiscard]] std::string text() const {
    return fmt::format("{}+{}+{}", name, id().hex(), to_base64(type_and_key()));
  }

  [[nodiscard]] KeyId id() const {
    const Hash hash = sha256({name, "\n", type_and_key()});
    return *KeyId::from_raw(hash.raw().substr(0, KeyId::size));
  }

  bool operator==(const NoteKey&) const = default;

 private:
  [[nodiscard]] std::string type_and_key() const {
    return static_cast<char>(Type) + std::string(public_key.raw());
  }
};

/// A log's key. Its name is the log's origin.
using VerifierKey = NoteKey<KeyType::ed25519>;
/// The key of a witness or a validator.
using CosignerKey = NoteKey<KeyType::cosignature>;

}  // namespace contract
