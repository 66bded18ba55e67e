#pragma once

// C2SP signed notes, and the two kinds of key that sign them here.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/base/keys.hpp"

namespace ledger {

/// 1 to 255 printable ASCII characters, without a space or a `+`.
[[nodiscard]] bool is_origin(std::string_view name);

enum class KeyType : char { ed25519 = 0x01, cosignature = 0x04 };
using KeyId = contract::Bytes<4, struct KeyIdTag>;

template <KeyType Type>
struct NoteKey {
  std::string name;
  PublicKey public_key;

  [[nodiscard]] static std::optional<NoteKey> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  [[nodiscard]] KeyId id() const;
  bool operator==(const NoteKey&) const = default;
};

/// A log's. Its name is the log's origin.
using VerifierKey = NoteKey<KeyType::ed25519>;
/// A witness's or a validator's.
using CosignerKey = NoteKey<KeyType::cosignature>;

struct SignatureLine {
  std::string name;
  KeyId id;
  std::string payload;

  /// Takes every line of the text.
  [[nodiscard]] static tl::expected<std::vector<SignatureLine>, std::string> parse_all(std::string_view text);

  template <KeyType Type>
  [[nodiscard]] bool is_of(const NoteKey<Type>& key) const {
    return name == key.name && id == key.id();
  }
  bool operator==(const SignatureLine&) const = default;
};

struct Cosignature {
  SignatureLine line;
  /// In Unix seconds.
  std::uint64_t time = 0;
};

/// Nothing in it is checked by parsing.
struct Note {
  std::string text;
  std::vector<SignatureLine> signatures;

  [[nodiscard]] static tl::expected<Note, std::string> parse(std::string_view bytes);
  [[nodiscard]] static Note sign(std::string text, const std::string& name, const SigningKey& key);
  [[nodiscard]] std::string bytes() const;

  /// Requires a line of that key, and none of its lines to fail.
  [[nodiscard]] tl::expected<void, std::string> check(const VerifierKey& key) const;
  /// The key's latest, if it has any. It is an error if one of them fails.
  [[nodiscard]] tl::expected<std::optional<Cosignature>, std::string> cosignature_of(
      const CosignerKey& key) const;

  /// Whether or not the line verifies.
  [[nodiscard]] bool has_line_of(const CosignerKey& key) const;
  /// Without anyone else's lines.
  [[nodiscard]] Note only_of(const VerifierKey& key) const;

  void cosign(const std::string& name, const SigningKey& key, std::uint64_t time);
  /// In place of every line that its key has here.
  void put(SignatureLine line);

  bool operator==(const Note&) const = default;
};

}  // namespace ledger
