#pragma once

#include <map>
#include <string>
#include <vector>

#include "ledger/base/cores.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/log/checkpoint.hpp"
#include "ledger/log/merkle.hpp"
#include "ledger/log/tile.hpp"

namespace ledger {

/// A tile or bundle is whole, but is not what the root stands for.
struct RootMismatch : Corruption {
  using Corruption::Corruption;
};

/// A tile or bundle that the root stands for is absent, or cut short.
struct MissingTile : IoError {
  using IoError::IoError;
};

/// The tree under one head, read from a source that may lie. Whatever it returns has been checked against
/// the head's root: the partial tiles together, and each full tile by its hash in the tile above.
///
/// Reads throw `RootMismatch`, `MissingTile`, and what the source throws. Memory is bounded.
class TileTree {
 public:
  /// Requires a size of at least 1.
  TileTree(LogSource& source, const TreeHead& head);

  [[nodiscard]] const TreeHead& head() const { return head_; }

  /// Whether `earlier` is a prefix of this tree. False if it is longer.
  [[nodiscard]] bool extends(const TreeHead& earlier);

  /// These require their argument to be within the tree.
  [[nodiscard]] Frontier frontier(std::uint64_t size);
  [[nodiscard]] Hash leaf(std::uint64_t index) { return subtree(0, index); }
  [[nodiscard]] std::vector<Hash> prove(std::uint64_t index) { return prove(index, head_.size); }
  /// Within the first `size` entries.
  [[nodiscard]] std::vector<Hash> prove(std::uint64_t index, std::uint64_t size);
  [[nodiscard]] std::vector<Hash> prove_prefix(std::uint64_t size);
  /// Whether another copy's bytes are the tile's. For a full one, this reads only the tiles above it.
  [[nodiscard]] bool matches(const Tile& name, std::string_view bytes);
  /// The bytes of a tile or a bundle.
  [[nodiscard]] std::string bytes_of(const Tile& name);
  [[nodiscard]] std::vector<std::string> entries(std::uint64_t bundle_index);

 private:
  struct CachedTile {
    std::uint64_t index = 0;
    std::vector<Hash> hashes;
  };

  /// Valid until another tile of that level is read.
  const std::vector<Hash>& tile(int level, std::uint64_t index);
  Hash subtree(int height, std::uint64_t position);
  SubtreeReader reader();

  LogSource& source_;
  TreeHead head_;
  std::map<int, std::vector<Hash>> partial_tiles_;
  std::map<int, CachedTile> last_full_tiles_;
};

/// An entry as the source has it in a log of `size` entries, unchecked: it may hold the key to check with.
[[nodiscard]] std::string peek_entry(LogSource& source, std::uint64_t index, std::uint64_t size);

}  // namespace ledger
