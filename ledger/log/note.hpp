#pragma once

// C2SP signed notes.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "contract/base/note_key.hpp"
#include "ledger/base/keys.hpp"

namespace ledger {

using contract::CosignerKey;
using contract::is_origin;
using contract::KeyId;
using contract::KeyType;
using contract::NoteKey;
using contract::VerifierKey;

struct SignatureLine {
  std::string name;
  KeyId id;
  std::string payload;

  /// Every line of the text must be a signature line.
  [[nodiscard]] static OrError<std::vector<SignatureLine>> parse_all(std::string_view text);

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

/// Parsing does not verify the signatures.
struct Note {
  std::string text;
  std::vector<SignatureLine> signatures;

  [[nodiscard]] static OrError<Note> parse(std::string_view bytes);

  [[nodiscard]] static Note sign(std::string text, const std::string& name, const SigningKey& key) {
    SignatureLine line{name, VerifierKey{name, key.public_key()}.id(), std::string(key.sign(text).raw())};
    return {std::move(text), {std::move(line)}};
  }

  [[nodiscard]] std::string bytes() const;

  /// Succeeds if the note has a signature by the key, and all signatures by that key are valid.
  [[nodiscard]] OrError<void> check(const VerifierKey& key) const;
  /// Returns the key's latest cosignature, if any. It is an error if any cosignature by that key is invalid.
  [[nodiscard]] OrError<std::optional<Cosignature>> cosignature_of(const CosignerKey& key) const;

  /// Does not verify the signature.
  [[nodiscard]] bool has_line_of(const CosignerKey& key) const {
    return std::ranges::any_of(signatures, [&](const SignatureLine& line) { return line.is_of(key); });
  }

  [[nodiscard]] Note only_signed_by(const VerifierKey& key) const {
    Note bare = *this;
    std::erase_if(bare.signatures, [&](const SignatureLine& line) { return !line.is_of(key); });
    return bare;
  }

  void cosign(const std::string& name, const SigningKey& key, std::uint64_t time);

  /// Adds the line, and removes any other by the same key.
  void put(SignatureLine line) {
    std::erase_if(signatures,
                  [&](const SignatureLine& old) { return old.name == line.name && old.id == line.id; });
    signatures.push_back(std::move(line));
  }

  bool operator==(const Note&) const = default;
};

}  // namespace ledger
