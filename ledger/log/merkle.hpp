#pragma once

// The Merkle tree of RFC 6962.

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "contract/base/crypto.hpp"

namespace ledger {

using contract::Hash;
using contract::TreeHead;

[[nodiscard]] inline Hash leaf_hash(std::string_view entry) {
  return contract::sha256({std::string_view("\0", 1), entry});
}

[[nodiscard]] inline Hash node_hash(const Hash& left, const Hash& right) {
  return contract::sha256({"\x01", left.raw(), right.raw()});
}

/// The root of a tree whose lowest level is `hashes`.
[[nodiscard]] Hash root_of(std::span<const Hash> hashes);

/// Returns the root of the 2^height leaves that start at leaf `position * 2^height`.
using SubtreeReader = std::function<Hash(int height, std::uint64_t position)>;

/// The right edge of a tree: enough to append to it and to know its root, in O(log n) memory.
class Frontier {
 public:
  Frontier() = default;
  /// Reads the frontier of the `size` leaves from `begin`. Requires `begin` to be a multiple of a power of
  /// two that is at least `size`, which holds for every node of the tree.
  Frontier(const SubtreeReader& subtree, std::uint64_t begin, std::uint64_t size);

  /// Calls `completed` for every subtree that the leaf completes, from the leaf itself upward.
  void append(const Hash& leaf,
              const std::function<void(int height, std::uint64_t position, const Hash&)>& completed = {});

  [[nodiscard]] std::uint64_t size() const { return size_; }

  [[nodiscard]] Hash root() const {
    if (peaks_.empty()) return contract::sha256({});
    Hash hash = peaks_.back();
    for (std::size_t i = peaks_.size() - 1; i-- > 0;) hash = node_hash(peaks_[i], hash);
    return hash;
  }

 private:
  std::uint64_t size_ = 0;
  /// The roots of the complete subtrees, tallest first. There is one for each set bit of the size.
  std::vector<Hash> peaks_;
};

/// The inclusion proof, from the leaf's sibling upward. Requires `index < size`.
[[nodiscard]] std::vector<Hash> prove_inclusion(const SubtreeReader& subtree, std::uint64_t index,
                                                std::uint64_t size);

[[nodiscard]] bool check_inclusion(std::span<const Hash> path, const Hash& leaf, std::uint64_t index,
                                   std::uint64_t size, const Hash& root);

/// The consistency proof from `earlier` leaves to `size` leaves. Requires `0 < earlier <= size`.
[[nodiscard]] std::vector<Hash> prove_consistency(const SubtreeReader& subtree, std::uint64_t earlier,
                                                  std::uint64_t size);

[[nodiscard]] bool check_consistency(std::span<const Hash> proof, const TreeHead& earlier,
                                     const TreeHead& later);

}  // namespace ledger
