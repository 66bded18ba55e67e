#pragma once

#include <deque>
#include <future>
#include <string>
#include <vector>

#include "ledger/format/entry.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

/// An entry on its way to a replay.
struct Decoded {
  std::uint64_t index = 0;
  std::string text;
  Result<Claim> claim;
};

/// The entries of a tree in order, while the signatures of those ahead are checked on every core.
class EntryStream {
 public:
  /// Requires `first` to be at least 1: the genesis is not a transaction.
  EntryStream(TileTree& tree, const Hash& ledger_id, std::uint64_t first);

  /// Up to a bundle of entries; none at the end. Throws what the tree throws.
  [[nodiscard]] std::vector<Decoded> next();

 private:
  TileTree& tree_;
  Hash ledger_id_;
  std::uint64_t unread_;
  std::deque<std::future<std::vector<Decoded>>> ahead_;
};

/// How many threads are worth using for work that only computes.
[[nodiscard]] std::size_t core_count();

}  // namespace ledger
