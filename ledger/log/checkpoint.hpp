#pragma once

// Checkpoints, as C2SP signed notes.

#include "ledger/log/merkle.hpp"
#include "ledger/log/note.hpp"

namespace ledger {

/// A tree head, and the note that vouches for it.
struct Checkpoint : TreeHead {
  std::string note;

  /// Of the empty log, which every log extends.
  [[nodiscard]] static Checkpoint none() { return {{0, Frontier().root()}, ""}; }
};

[[nodiscard]] Checkpoint sign_checkpoint(const TreeHead& head, const std::string& origin,
                                         const SigningKey& key);

/// Accepts a checkpoint of the key's origin that the key signed. The error says why not.
[[nodiscard]] tl::expected<Checkpoint, std::string> open_checkpoint(std::string_view note,
                                                                    const VerifierKey& key);

/// What a note says, whoever signed it.
[[nodiscard]] tl::expected<TreeHead, std::string> peek_checkpoint(std::string_view note);

}  // namespace ledger
