#pragma once

// How a reader that holds nothing but perhaps a key comes to trust a log's checkpoint and its genesis.

#include "ledger/format/lineage.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

struct Opened {
  VerifierKey key;
  Checkpoint checkpoint;
  /// Entry 0, which is only the source's word until `check_genesis` has passed it.
  std::string genesis;
  /// The one that the source hints at. It is likewise only its word, until `find_succession`.
  std::optional<Succession> hinted;
};

/// A checkpoint that the source gave. It is asked for more only to say, in the error, whether it is a
/// successor.
[[nodiscard]] tl::expected<Checkpoint, std::string> open_under(const VerifierKey& key,
                                                               const std::string& note, LogSource& source);

/// A source's checkpoint, under `key` or else under that of its last founding entry. The error says why not.
[[nodiscard]] tl::expected<Opened, std::string> open_log(LogSource& source,
                                                         const std::optional<VerifierKey>& key);

/// The same, for a reader that has passed the founding entries before. If all is well, it reads nothing but
/// the checkpoint.
[[nodiscard]] tl::expected<Opened, std::string> reopen_log(LogSource& source, const Lineage& lineage);

/// Throws `RootMismatch` unless `text` is the tree's entry 0, and `NewerFormat` if it cannot be judged. A
/// refusal is therefore of something that was signed.
[[nodiscard]] Result<Genesis> check_genesis(TileTree& tree, std::string_view text);

/// For a reader that replays nothing: the succession in the tree that names the log's key, or none if the
/// genesis does. The error says why the checkpoint does not count under that key.
[[nodiscard]] tl::expected<std::optional<Succession>, std::string> find_succession(TileTree& tree,
                                                                                   const Opened& log);

/// Whether the log holds the last founding entry of `earlier`, and has its own key from a later succession.
/// It may still have left entries behind.
[[nodiscard]] bool is_successor_of(const Lineage& earlier, TileTree& tree, const Opened& log);

/// Why a checkpoint does not count under the key that signed it.
[[nodiscard]] std::string signed_by_another(const VerifierKey& last_founding_key);

/// If the source says that it is a successor, and has another key than the one held, a clause that tells of
/// it. It is empty otherwise, and if the source cannot be asked.
[[nodiscard]] std::string news_of_successor(LogSource& source, const VerifierKey& held);

}  // namespace ledger
