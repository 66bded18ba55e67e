#pragma once

// One file that shows a stranger, offline, what the log key signed. docs/evidence.md has its format.

#include <array>
#include <variant>

#include "ledger/log/proof.hpp"
#include "ledger/state/seal.hpp"

namespace ledger {

/// What a checkpoint says of its first entries.
struct Prefix {
  TreeHead head;
  /// The consistency proof from `head` to the checkpoint.
  std::vector<Hash> path;
  std::string checkpoint;

  /// All of its entries, which needs no hashes.
  [[nodiscard]] static Prefix whole(const Checkpoint& checkpoint) {
    return {checkpoint, {}, checkpoint.note};
  }
  /// Requires `checkpoint` to be the note of the tree's head.
  [[nodiscard]] static Prefix of(TileTree& tree, const std::string& checkpoint, std::uint64_t size);
  bool operator==(const Prefix&) const = default;
};

/// The one seen earlier comes first. They show a fork if they give one number of entries two roots.
using TwoHistories = std::array<Prefix, 2>;

/// Nothing in it is checked by parsing: see conviction.hpp.
struct Evidence {
  /// A proof is that of an illegal entry, and a seal is a false one.
  std::variant<TwoHistories, Proof, Seal> exhibit;

  /// Whether the text sets out to be evidence, however the rest of it reads.
  [[nodiscard]] static bool is_claimed_by(std::string_view text);
  [[nodiscard]] static tl::expected<Evidence, std::string> parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  /// Named for the offence: to meet it again adds no file, and no other offence takes its place.
  [[nodiscard]] std::string file_name() const;
};

/// Of two checkpoints whose hashes are not to be had.
[[nodiscard]] inline Evidence two_checkpoints(const Checkpoint& earlier, const Checkpoint& later) {
  return {TwoHistories{Prefix::whole(earlier), Prefix::whole(later)}};
}

/// Requires that the two disagree, and that `longer` is the tree of the larger.
[[nodiscard]] Evidence fork_evidence(const Checkpoint& earlier, const Checkpoint& later, TileTree& longer);

}  // namespace ledger
