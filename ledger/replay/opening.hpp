#pragma once

// How a reader that holds nothing but perhaps a key comes to trust a log's checkpoint and its genesis.

#include "ledger/format/genesis.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

struct Opened {
  VerifierKey key;
  Checkpoint checkpoint;
  /// Entry 0, which is only the source's word until `check_genesis` has passed it.
  std::string genesis;
};

/// A source's checkpoint, under `key` or else under the key that its genesis names. The error says why not.
[[nodiscard]] tl::expected<Opened, std::string> open_log(LogSource& source,
                                                         const std::optional<VerifierKey>& key);

/// The same, for a reader that has passed the genesis before. It reads nothing but the checkpoint.
[[nodiscard]] tl::expected<Opened, std::string> reopen_log(LogSource& source, const Genesis& genesis);

/// Throws `RootMismatch` unless `text` is the tree's entry 0, and `NewerFormat` if it cannot be judged. A
/// refusal is therefore of something that was signed.
[[nodiscard]] Result<Genesis> check_genesis(TileTree& tree, std::string_view text);

}  // namespace ledger
