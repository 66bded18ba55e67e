#pragma once

// Public keys in the text form of C2SP signed notes. A founding entry names the log's key in this form.

#include "contract/base/bytes.hpp"

namespace contract {

/// The name of a witness. Other software chooses those, so this accepts more than `is_origin`.
[[nodiscard]] bool is_key_name(std::string_view name);
/// 1 to 255 printable ASCII characters, without a space or a `+`.
[[nodiscard]] bool is_origin(std::string_view name);

enum class KeyType : char { ed25519 = 0x01, cosignature = 0x04 };
using KeyId = Bytes<4, struct KeyIdTag>;

template <KeyType Type>
struct NoteKey {
  std::string name;
  PublicKey public_key;

  [[nodiscard]] static std::optional<NoteKey> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  [[nodiscard]] KeyId id() const;
  bool operator==(const NoteKey&) const = default;
};

/// A log's key. Its name is the log's origin.
using VerifierKey = NoteKey<KeyType::ed25519>;
/// The key of a witness or a validator.
using CosignerKey = NoteKey<KeyType::cosignature>;

}  // namespace contract
