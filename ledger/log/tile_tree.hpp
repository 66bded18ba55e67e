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

/// A tile or bundle is complete, but does not match the root.
struct RootMismatch : Corruption {
  using Corruption::Corruption;
};

/// A tile or bundle of the tree is missing or truncated.
struct MissingTile : IoError {
  using IoError::IoError;
};

/// The tree with a given head, read from an untrusted source. Everything that it returns has been checked
/// against the root: the partial tiles together, and each full tile by its hash in the tile above.
///
/// Reads throw `RootMismatch`, `MissingTile`, or whatever the source throws. Memory use is bounded.
class TileTree {
 public:
  /// Requires a size of at least 1.
  TileTree(LogSource& source, const TreeHead& head);

  [[nodiscard]] const TreeHead& head() const { return head_; }

  /// Whether `earlier` is a prefix of this tree. False if it is longer.
  [[nodiscard]] bool extends(const TreeHead& earlier) {
    return earlier.size <= head_.size && frontier(earlier.size).root() == earlier.root;
  }

  /// These require their argument to be within the tree.
  [[nodiscard]] Frontier frontier(std::uint64_t size) { return {reader(), 0, size}; }
  [[nodiscard]] Hash subtree(int height, std::uint64_t position);
  [[nodiscard]] Hash leaf(std::uint64_t index) { return subtree(0, index); }
  [[nodiscard]] std::vector<Hash> prove(std::uint64_t index) { return prove(index, head_.size); }

  /// The inclusion proof in the tree of the first `size` entries.
  [[nodiscard]] std::vector<Hash> prove(std::uint64_t index, std::uint64_t size) {
    return prove_inclusion(reader(), index, size);
  }

  [[nodiscard]] std::vector<Hash> prove_prefix(std::uint64_t size) {
    return prove_consistency(reader(), size, head_.size);
  }

  /// Whether `bytes` are that tile's true contents. For a full tile, this reads only the tiles above it.
  [[nodiscard]] bool matches(const Tile& name, std::string_view bytes);
  [[nodiscard]] std::string bytes_of(const Tile& name);
  [[nodiscard]] std::vector<std::string> entries(std::uint64_t bundle_index);

 private:
  struct CachedTile {
    std::uint64_t index = 0;
    std::vector<Hash> hashes;
  };

  /// The reference is valid until another tile of that level is read.
  const std::vector<Hash>& tile(int level, std::uint64_t index);

  SubtreeReader reader() {
    return [this](int height, std::uint64_t position) { return subtree(height, position); };
  }

  LogSource& source_;
  TreeHead head_;
  std::map<int, std::vector<Hash>> partial_tiles_;
  std::map<int, CachedTile> last_full_tiles_;
};

/// Reads an entry from a log of `size` entries without checking it, as is needed when it holds the log's key.
[[nodiscard]] std::string peek_entry(LogSource& source, std::uint64_t index, std::uint64_t size);

}  // namespace ledger
