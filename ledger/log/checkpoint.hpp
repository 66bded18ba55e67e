#pragma once

// Checkpoints, as C2SP signed notes.

#include <fmt/core.h>

#include "ledger/base/text.hpp"
#include "ledger/log/merkle.hpp"
#include "ledger/log/note.hpp"

namespace ledger {

/// A tree head, and the signed note that contains it.
struct Checkpoint : TreeHead {
  std::string note;

  /// The checkpoint of the empty log, which every log extends.
  [[nodiscard]] static Checkpoint none() { return {{0, Frontier().root()}, ""}; }
};

[[nodiscard]] inline OrError<TreeHead> checkpoint_head_in(const Note& note) {
  Lines text(note.text);
  const std::string_view origin = text.take().value_or("");
  const auto size = parse_number(text.take().value_or(""));
  if (!size) return reject("its second line is not a size");
  const auto root = Hash::from_raw(from_base64(text.take().value_or("")).value_or(""));
  if (!root) return reject("its third line is not a root hash");
  if (origin.empty() || note.text.find("\n\n") != std::string::npos)
    return reject("its text has an empty line");
  return TreeHead{*size, *root};
}

[[nodiscard]] inline Checkpoint sign_checkpoint(const TreeHead& head, const std::string& origin,
                                                const SigningKey& key) {
  std::string text = fmt::format("{}\n{}\n{}\n", origin, head.size, to_base64(head.root.raw()));
  return {head, Note::sign(std::move(text), origin, key).bytes()};
}

/// Parses a checkpoint, and checks that `key` signed it and that its origin is the key's name.
[[nodiscard]] inline OrError<Checkpoint> open_checkpoint(std::string_view note, const VerifierKey& key) {
  const auto parsed = Note::parse(note);
  const auto head = parsed.and_then(checkpoint_head_in);
  if (!head) return reject(head.error());
  if (const auto signed_by_key = parsed->check(key); !signed_by_key) return reject(signed_by_key.error());
  if (Lines(note).take() != key.name) return reject("its origin is not " + key.name);
  return Checkpoint{*head, std::string(note)};
}

/// Parses a checkpoint without checking any signature.
[[nodiscard]] inline OrError<TreeHead> peek_checkpoint(std::string_view note) {
  return Note::parse(note).and_then(checkpoint_head_in);
}

}  // namespace ledger
