#pragma once

// Checkpoints, as C2SP signed notes.

#include "ledger/log/merkle.hpp"
#include "ledger/log/note.hpp"

namespace ledger {

/// A tree head, and the signed note that contains it.
struct Checkpoint : TreeHead {
  std::string note;

  /// The checkpoint of the empty log, which every log extends.
  [[nodiscard]] static Checkpoint none() { return {{0, Frontier().root()}, ""}; }
};

[[nodiscard]] Checkpoint sign_checkpoint(const TreeHead& head, const std::string& origin,
                                         const SigningKey& key);

/// Parses a checkpoint, and checks that `key` signed it and that its origin is the key's name.
[[nodiscard]] tl::expected<Checkpoint, std::string> open_checkpoint(std::string_view note,
                                                                    const VerifierKey& key);

/// Parses a checkpoint without checking any signature.
[[nodiscard]] tl::expected<TreeHead, std::string> peek_checkpoint(std::string_view note);

}  // namespace ledger
