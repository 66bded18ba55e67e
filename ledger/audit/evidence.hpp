#pragma once

// An evidence file lets anyone verify, offline, what the log's key signed. See docs/evidence.md.

#include <array>
#include <variant>

#include "ledger/log/proof.hpp"
#include "ledger/state/seal.hpp"

namespace ledger {

/// The root of a checkpoint's first entries, with the proof that the checkpoint includes them.
struct Prefix {
  TreeHead head;
  /// The consistency proof from `head` to the checkpoint.
  std::vector<Hash> path;
  std::string checkpoint;

  /// The prefix that is the whole checkpoint, and so needs no proof.
  [[nodiscard]] static Prefix whole(const Checkpoint& checkpoint) {
    return {checkpoint, {}, checkpoint.note};
  }

  /// Requires `checkpoint` to be the note of the tree's head.
  [[nodiscard]] static Prefix of(TileTree& tree, const std::string& checkpoint, std::uint64_t size) {
    return {{size, tree.frontier(size).root()}, tree.prove_prefix(size), checkpoint};
  }

  bool operator==(const Prefix&) const = default;
};

/// The one that was seen first comes first. They prove a fork if they have the same size but different roots.
using TwoHistories = std::array<Prefix, 2>;

/// Parsing verifies nothing. Use `check_evidence` for that.
struct Evidence {
  /// Two conflicting histories, the inclusion proof of an illegal entry, or a false seal.
  std::variant<TwoHistories, Proof, Seal> content;

  /// Whether the text starts with the heading of evidence. The rest may still be malformed.
  [[nodiscard]] static bool has_heading(std::string_view text);
  [[nodiscard]] static OrError<Evidence> parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  /// The name depends on the violation, so finding it again overwrites the same file and no other.
  [[nodiscard]] std::string file_name() const;
};

/// Evidence without consistency proofs, for when the hashes are not available.
[[nodiscard]] inline Evidence two_checkpoints(const Checkpoint& earlier, const Checkpoint& later) {
  return {TwoHistories{Prefix::whole(earlier), Prefix::whole(later)}};
}

/// Requires the checkpoints to conflict, and `longer` to be the tree of the larger one.
[[nodiscard]] Evidence fork_evidence(const Checkpoint& earlier, const Checkpoint& later, TileTree& longer);

}  // namespace ledger
