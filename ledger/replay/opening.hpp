#pragma once

// The first step in reading someone else's log: find its key, and verify its checkpoint and founding entries.

#include <filesystem>

#include "ledger/base/files.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/format/local_fork.hpp"
#include "ledger/log/checkpoint.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

/// A log whose checkpoint has a valid signature from `key`.
struct OpenedLog {
  VerifierKey key;
  Checkpoint checkpoint;
  /// Entry 0. It is unverified until `check_genesis` accepts it.
  std::string genesis;
  /// The succession that the source points to. It is unverified until `find_succession` accepts it.
  std::optional<Succession> hinted;
};

/// Verifies the checkpoint `note` with `key`. It reads from `source` only on failure, so that the error can
/// say whether the source is a successor.
[[nodiscard]] OrError<Checkpoint> open_under(const VerifierKey& key, const std::string& note,
                                             LogSource& source);

/// Fetches the checkpoint and verifies it with `key`, or by default with the key in the last founding entry.
[[nodiscard]] OrError<OpenedLog> open_log(LogSource& source, const std::optional<VerifierKey>& key);

/// For a reader that has verified the founding entries. On success it reads only the checkpoint.
[[nodiscard]] inline OrError<OpenedLog> reopen_log(LogSource& source, const Lineage& lineage) {
  return open_under(lineage.key(), source.checkpoint(), source).map([&](Checkpoint&& checkpoint) {
    return OpenedLog{lineage.key(), std::move(checkpoint), lineage.genesis().text()};
  });
}

/// Parses the genesis. Throws `RootMismatch` unless `text` is the tree's entry 0, so a refusal always
/// concerns signed text. Throws `NewerFormat` for a later version of the protocol.
[[nodiscard]] inline Result<Genesis> check_genesis(TileTree& tree, std::string_view text) {
  if (tree.leaf(0) != leaf_hash(text))
    throw RootMismatch("entry 0, the genesis, is not the one that the checkpoint covers");
  require_known_version(0, text);
  return Genesis::parse(text);
}

/// For a reader that does not replay the log. Returns the succession that names the log's key, nothing if the
/// genesis names it, and an error if the last founding entry names another key.
[[nodiscard]] OrError<std::optional<Succession>> find_succession(TileTree& tree, const OpenedLog& log);

/// Whether the log contains the last founding entry of `earlier`, and got its own key from a later
/// succession. It may still have dropped some of its predecessor's entries. A local fork does not count,
/// because a copy that followed it could never go back to the real ledger.
[[nodiscard]] inline bool is_successor_of(const Lineage& earlier, TileTree& tree, const OpenedLog& log) {
  if (is_local_fork(log.key) || !earlier.is_covered_by(tree.head()) ||
      tree.leaf(earlier.founded_at()) != leaf_hash(earlier.founding_entry()))
    return false;
  const std::optional<Succession> last = find_succession(tree, log).value_or(std::nullopt);
  return last && last->index() > earlier.founded_at();
}

/// The message for a checkpoint that is not signed by the key in the last founding entry.
[[nodiscard]] std::string signed_by_another(const VerifierKey& last_founding_key);

/// Text to append to an error, if the source says that it is a successor with a key other than `held`. It is
/// empty otherwise, or if the source is unreachable.
[[nodiscard]] std::string successor_warning(LogSource& source, const VerifierKey& held);

/// Saves the last known checkpoint of a key that a successor has replaced, and returns the file's path. A
/// successor could invent its history, so only this checkpoint proves what the earlier operator logged.
inline std::filesystem::path keep_predecessor(const std::filesystem::path& folder, const VerifierKey& key,
                                              const Checkpoint& checkpoint) {
  std::filesystem::path file = folder / ("predecessor-" + key.id().hex() + ".checkpoint");
  replace_file(file, checkpoint.note);
  return file;
}

}  // namespace ledger
