#pragma once

// A checkpoint, and a signed note of the state that its entries lead to.

#include "ledger/log/checkpoint.hpp"
#include "ledger/log/policy.hpp"

namespace ledger {

struct Seal {
  Hash ledger_id;
  TreeHead head;
  Hash state_root;
  /// What is signed. The fields above are read from them.
  Note state_note;
  Note checkpoint_note;

  /// Requires the two notes to agree, and checks no signature.
  [[nodiscard]] static tl::expected<Seal, std::string> parse(std::string_view text);
  /// Parses, and requires that the key signed both notes.
  [[nodiscard]] static tl::expected<Seal, std::string> open(std::string_view text, const VerifierKey& key);
  /// Requires the checkpoint to be one that `key` signed.
  [[nodiscard]] static Seal sign(const Hash& ledger_id, const Checkpoint& checkpoint, const Hash& state_root,
                                 const SigningKey& key);

  [[nodiscard]] std::string text() const { return state_note.bytes() + '\n' + checkpoint_note.bytes(); }
  [[nodiscard]] Checkpoint checkpoint() const { return {head, checkpoint_note.bytes()}; }
  /// Whether it is the same seal, whoever has signed either.
  [[nodiscard]] bool has_texts_of(const Seal& other) const {
    return state_note.text == other.state_note.text && checkpoint_note.text == other.checkpoint_note.text;
  }

  /// Whether the key signed both notes, and they meet the policy. The error says why not.
  [[nodiscard]] tl::expected<Backing, std::string> check(const VerifierKey& key,
                                                         const Policy& policy = {}) const;

  bool operator==(const Seal&) const = default;
};

}  // namespace ledger
