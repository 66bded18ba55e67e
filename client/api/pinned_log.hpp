#pragma once

#include <functional>
#include <optional>

#include "client/api/node_memory.hpp"
#include "client/api/remote_log.hpp"
#include "client/api/vocabulary.hpp"
#include "ledger/audit/evidence.hpp"
#include "ledger/replay/opening.hpp"

namespace client {

/// A node said what an honest one never would. The message says what, and how to go on.
struct Distrust : Refused {
  using Refused::Refused;
};

using ledger::Notice;

/// Holds a node to one history. It pins the key at first contact, and checks that every checkpoint extends
/// the last one seen, by any command. Whatever fails a check is thrown as `Distrust`.
class PinnedLog {
 public:
  /// `key`, if given, must be the node's. To give a successor's is to follow it.
  PinnedLog(Http& http, const std::optional<ledger::VerifierKey>& key, Notice notice);

  [[nodiscard]] const ledger::Lineage& lineage() const { return lineage_; }
  [[nodiscard]] const ledger::Checkpoint& checkpoint() const { return checkpoint_; }

  /// All that was ever seen at this address. It is past `checkpoint()` while the node lags.
  [[nodiscard]] const ledger::Checkpoint& longest_seen() const { return longest_seen_; }

  /// Requires that the log has exactly this entry there. Waits a while for a node that lags.
  void require_logged(std::uint64_t index, std::string_view entry, std::string_view what);
  /// Requires the log to extend a checkpoint that its key signed. Waits likewise.
  void require_extends(const ledger::Checkpoint& sealed);
  /// The entries from `first` to the node's present checkpoint, unless there are more than `most`.
  [[nodiscard]] std::optional<std::vector<std::string>> entries_from(std::uint64_t first, std::uint64_t most);
  /// Requires the log to have grown past `seen`, now that it has an entry which was made after that was seen.
  void require_past(const ledger::Checkpoint& seen, std::uint64_t index);
  /// The path of an entry that `require_logged` has passed, against `checkpoint()`.
  [[nodiscard]] std::vector<Hash> prove(std::uint64_t index) { return tree_->prove(index); }

 private:
  /// False if the node's log stays shorter.
  [[nodiscard]] bool await_size(std::uint64_t size);
  [[noreturn]] void unsigned_log(const ledger::RootMismatch& mismatch) const;
  void refresh();
  void meet(const ledger::Opened& log);
  void meet_first(const NodeMemory& memory);
  /// False if the node is no successor of what was seen there. If it is one, this follows it or throws.
  [[nodiscard]] bool meet_successor(const NodeMemory& memory, const Remembered& before);
  void compare(const NodeMemory& memory, const Remembered& before);
  /// Against a node that seems only to lag. Empty also if that cannot be told yet.
  [[nodiscard]] std::optional<ledger::Evidence> conflict_with_longer(const Remembered& before);
  void remember(const NodeMemory& memory);
  [[noreturn]] void forked(const NodeMemory& memory, const ledger::Evidence& evidence,
                           std::string_view how) const;
  [[noreturn]] void history_changed(std::string_view how, std::string_view evidence = {}) const;

  std::string url_;
  RemoteLog remote_;
  std::optional<ledger::VerifierKey> given_key_;
  Notice notice_;
  ledger::Lineage lineage_;
  ledger::Checkpoint checkpoint_;
  ledger::Checkpoint longest_seen_;
  std::optional<ledger::TileTree> tree_;
};

}  // namespace client
