#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "client/api/node_memory.hpp"
#include "client/api/remote_log.hpp"
#include "client/api/vocabulary.hpp"
#include "ledger/audit/evidence.hpp"
#include "ledger/replay/opening.hpp"

namespace client {

/// A node gave an answer that an honest node never would. The message says what to do next.
struct Distrust : Refused {
  using Refused::Refused;
};

/// For a false answer. `what` completes a sentence that starts with the node's address.
[[nodiscard]] inline Distrust false_answer(const std::string& url, std::string_view what) {
  return Distrust(
      fmt::format("{0} {1}. Do not trust this node; check it with: lifeledger audit {0}", url, what));
}

using ledger::Notice;

/// Checks that a node keeps to one history. It pins the key at first contact, and requires each checkpoint to
/// extend the last one that any command saw. A failed check throws `Distrust`.
class PinnedLog {
 public:
  /// `key`, if given, must be the node's. Giving a successor's key follows that successor.
  PinnedLog(Http& http, const std::optional<ledger::VerifierKey>& key, Notice notice)
      : url_(http.url()), remote_(http), given_key_(key), notice_(std::move(notice)) {
    refresh();
  }

  [[nodiscard]] const ledger::Lineage& lineage() const { return lineage_; }
  [[nodiscard]] const ledger::Checkpoint& checkpoint() const { return checkpoint_; }

  /// The longest checkpoint ever seen at this address. It is longer than `checkpoint()` while the node lags.
  [[nodiscard]] const ledger::Checkpoint& longest_seen() const { return longest_seen_; }
  /// The same, at any address.
  [[nodiscard]] ledger::Checkpoint longest_seen_anywhere() const {
    return std::ranges::max(longest_seen_, NodeMemory(url_).newest_of(lineage_.key()), {},
                            &ledger::Checkpoint::size);
  }
  /// Whether this command moved the pin to a successor.
  [[nodiscard]] bool has_followed_successor() const { return has_followed_successor_; }

  /// Requires that the log has exactly this entry there. Waits a while for a node that lags.
  void require_logged(std::uint64_t index, std::string_view entry, std::string_view what);
  /// Requires the log to extend a checkpoint that its key signed. Also waits for a node that lags.
  void require_extends(const ledger::Checkpoint& sealed);
  /// The entries from `first` to the node's current checkpoint, unless there are more than `most`.
  [[nodiscard]] std::optional<std::vector<std::string>> entries_from(std::uint64_t first, std::uint64_t most);
  /// Detects a rollback. The entry at `index` was made after `seen`, so the log cannot be shorter than
  /// `seen`.
  void require_past(const ledger::Checkpoint& seen, std::uint64_t index);
  /// The inclusion proof of an entry that passed `require_logged`, against `checkpoint()`.
  [[nodiscard]] std::vector<Hash> prove(std::uint64_t index) { return tree_->prove(index); }

 private:
  /// False if the node's log stays shorter.
  [[nodiscard]] bool await_size(std::uint64_t size);
  void refresh();
  void adopt(const ledger::OpenedLog& log);
  void pin_first_contact(const NodeMemory& memory);
  /// False if the node is not a successor of the pinned ledger. If it is one, this follows it or throws.
  [[nodiscard]] bool follow_successor(const NodeMemory& memory, const Remembered& before);
  void compare(const NodeMemory& memory, const Remembered& before);
  /// Evidence that a shorter log is a fork. Empty if the node only lags, or if that is not known yet.
  [[nodiscard]] std::optional<ledger::Evidence> conflict_with_longer(const Remembered& before);
  void remember(const NodeMemory& memory);
  [[noreturn]] void throw_fork(const NodeMemory& memory, const ledger::Evidence& evidence,
                               std::string_view how) const;
  [[noreturn]] void throw_changed(std::string_view how, std::string_view evidence = {}) const;

  std::string url_;
  RemoteLog remote_;
  std::optional<ledger::VerifierKey> given_key_;
  Notice notice_;
  ledger::Lineage lineage_;
  ledger::Checkpoint checkpoint_;
  ledger::Checkpoint longest_seen_;
  std::optional<ledger::TileTree> tree_;
  bool has_followed_successor_ = false;
};

}  // namespace client
