#include "ledger/log/merkle.hpp"

#include <algorithm>
#include <bit>

#include "contract/base/invariant.hpp"

namespace ledger {
namespace {

struct Sibling {
  std::uint64_t begin;
  std::uint64_t size;
};

/// The sibling subtrees along the path from a leaf to the root, lowest first.
std::vector<Sibling> siblings(std::uint64_t index, std::uint64_t size) {
  std::vector<Sibling> found;
  for (std::uint64_t begin = 0; size > 1;) {
    const std::uint64_t left = std::bit_floor(size - 1);
    if (index < begin + left) {
      found.push_back({begin + left, size - left});
      size = left;
    } else {
      found.push_back({begin, left});
      begin += left;
      size -= left;
    }
  }
  std::ranges::reverse(found);
  return found;
}

/// The siblings along the path from the last complete subtree of the first `earlier` leaves to the root.
std::vector<Sibling> siblings_of_edge(std::uint64_t earlier, std::uint64_t size) {
  std::vector<Sibling> found = siblings(earlier - 1, size);
  found.erase(found.begin(), found.begin() + std::countr_zero(earlier));
  return found;
}

}  // namespace

Hash root_of(std::span<const Hash> hashes) {
  Frontier tree;
  for (const Hash& hash : hashes) tree.append(hash);
  return tree.root();
}

Frontier::Frontier(const SubtreeReader& subtree, std::uint64_t begin, std::uint64_t size) : size_(size) {
  for (int height = 63; height >= 0; --height) {
    if (((size >> height) & 1) == 0) continue;
    peaks_.push_back(subtree(height, begin >> height));
    begin += std::uint64_t{1} << height;
  }
}

void Frontier::append(const Hash& leaf,
                      const std::function<void(int height, std::uint64_t position, const Hash&)>& completed) {
  Hash hash = leaf;
  for (int height = 0;; ++height) {
    if (completed) completed(height, size_ >> height, hash);
    if (((size_ >> height) & 1) == 0) break;
    hash = node_hash(peaks_.back(), hash);
    peaks_.pop_back();
  }
  peaks_.push_back(hash);
  ++size_;
}

std::vector<Hash> prove_inclusion(const SubtreeReader& subtree, std::uint64_t index, std::uint64_t size) {
  contract::invariant(index < size, "the leaf is in the tree");
  std::vector<Hash> path;
  for (const Sibling& sibling : siblings(index, size)) {
    path.push_back(Frontier(subtree, sibling.begin, sibling.size).root());
  }
  return path;
}

bool check_inclusion(std::span<const Hash> path, const Hash& leaf, std::uint64_t index, std::uint64_t size,
                     const Hash& root) {
  const std::vector<Sibling> subtrees = siblings(index, size);
  if (index >= size || path.size() != subtrees.size()) return false;
  Hash hash = leaf;
  for (std::size_t i = 0; i < path.size(); ++i) {
    hash = subtrees[i].begin < index ? node_hash(path[i], hash) : node_hash(hash, path[i]);
  }
  return hash == root;
}

// The proof starts with the last complete subtree of the earlier tree, unless that is the whole earlier tree,
// whose root the verifier already has.
std::vector<Hash> prove_consistency(const SubtreeReader& subtree, std::uint64_t earlier, std::uint64_t size) {
  contract::invariant(earlier > 0 && earlier <= size, "the earlier tree is part of the later");
  std::vector<Hash> proof;
  if (earlier == size) return proof;
  const int height = std::countr_zero(earlier);
  if (!std::has_single_bit(earlier)) proof.push_back(subtree(height, (earlier - 1) >> height));
  for (const Sibling& sibling : siblings_of_edge(earlier, size))
    proof.push_back(Frontier(subtree, sibling.begin, sibling.size).root());
  return proof;
}

bool check_consistency(std::span<const Hash> proof, const TreeHead& earlier, const TreeHead& later) {
  if (earlier.size == 0 || earlier.size > later.size) return false;
  if (earlier.size == later.size) return proof.empty() && earlier == later;
  const std::vector<Sibling> subtrees = siblings_of_edge(earlier.size, later.size);
  const bool starts_at_root = std::has_single_bit(earlier.size);
  if (proof.size() != subtrees.size() + (starts_at_root ? 0 : 1)) return false;

  Hash earlier_root = starts_at_root ? earlier.root : proof.front();
  Hash later_root = earlier_root;
  const std::span<const Hash> path = proof.last(subtrees.size());
  for (std::size_t i = 0; i < subtrees.size(); ++i) {
    const bool on_left = subtrees[i].begin < earlier.size;
    if (on_left) earlier_root = node_hash(path[i], earlier_root);
    later_root = on_left ? node_hash(path[i], later_root) : node_hash(later_root, path[i]);
  }
  return earlier_root == earlier.root && later_root == later.root;
}

}  // namespace ledger
