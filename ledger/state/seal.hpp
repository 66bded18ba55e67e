#pragma once

// A seal is a checkpoint, together with a signed note of the state root that its entries produce.

#include "ledger/log/checkpoint.hpp"
#include "ledger/log/policy.hpp"

namespace ledger {

struct Seal {
  Hash ledger_id;
  TreeHead head;
  Hash state_root;
  /// The signed notes, from which the fields above are parsed.
  Note state_note;
  Note checkpoint_note;

  /// Checks that the two notes agree, but does not verify signatures.
  [[nodiscard]] static tl::expected<Seal, std::string> parse(std::string_view text);
  /// Parses a seal, and verifies that the key signed both notes.
  [[nodiscard]] static tl::expected<Seal, std::string> open(std::string_view text, const VerifierKey& key);
  /// Requires that `key` signed the checkpoint.
  [[nodiscard]] static Seal sign(const Hash& ledger_id, const Checkpoint& checkpoint, const Hash& state_root,
                                 const SigningKey& key);

  [[nodiscard]] std::string text() const { return state_note.bytes() + '\n' + checkpoint_note.bytes(); }
  [[nodiscard]] Checkpoint checkpoint() const { return {head, checkpoint_note.bytes()}; }
  /// Whether the two seals are the same, apart from their signatures.
  [[nodiscard]] bool has_texts_of(const Seal& other) const {
    return state_note.text == other.state_note.text && checkpoint_note.text == other.checkpoint_note.text;
  }

  /// Verifies that the key signed both notes, and that their cosignatures meet the policy.
  [[nodiscard]] tl::expected<CosignerSummary, std::string> check(const VerifierKey& key,
                                                                 const Policy& policy = {}) const;

  bool operator==(const Seal&) const = default;
};

}  // namespace ledger
