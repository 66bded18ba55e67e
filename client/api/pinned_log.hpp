#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "client/api/node_memory.hpp"
#include "client/api/proofs.hpp"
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
///
/// A local fork is held to one history only within this command, and nothing is stored about it. That applies
/// at a loopback address without a pin, and at an address with another pin if the fork's key is given.
class PinnedLog {
 public:
  /// `key`, if given, must be the node's. Giving a successor's key follows that successor.
  /// It asks the node only at first contact, or if `key` is not the pinned one.
  PinnedLog(Http& http, const std::optional<ledger::VerifierKey>& key, Notice notice);
  PinnedLog(const PinnedLog&) = delete;

  [[nodiscard]] const ledger::Lineage& lineage() const { return latest_.lineage; }
  /// That of the last reply, or the pinned one before any reply.
  [[nodiscard]] const ledger::Checkpoint& checkpoint() const { return latest_.checkpoint; }

  /// The longest checkpoint ever seen at this address. It is longer than `checkpoint()` while the node lags.
  [[nodiscard]] const ledger::Checkpoint& longest_seen() const { return pin_.checkpoint; }
  /// The same, at any address.
  [[nodiscard]] ledger::Checkpoint longest_seen_anywhere() const {
    return std::ranges::max(longest_seen(), NodeMemory(url_).newest_of(lineage().key()), {},
                            &ledger::Checkpoint::size);
  }
  /// False for a local fork that is not pinned.
  [[nodiscard]] bool is_stored() const { return is_stored_; }
  /// Whether this command moved the pin to a successor.
  [[nodiscard]] bool has_followed_successor() const { return has_followed_successor_; }

  /// Checks a reply's checkpoint against the pin, and its entries against that checkpoint. Then moves the
  /// pin.
  void accept(const Proofs& proofs);
  /// Requires `checkpoint()` to extend another that the log's key signed.
  void require_extends(const ledger::Checkpoint& sealed);
  /// The entries from `first` to the end of its bundle. Empty if the log ends before `first`.
  [[nodiscard]] std::vector<std::string> bundle_from(std::uint64_t first);
  /// Detects a rollback. The entry at `index` was made after `seen`, so the log cannot be shorter than
  /// `seen`.
  void require_past(const ledger::Checkpoint& seen, std::uint64_t index);

 private:
  void require_readable(const std::string& note) const;
  void take(const ledger::Checkpoint& now, const Proofs& proofs);
  /// The tree of `checkpoint()`. It asks the node for any tile that neither the reply nor the pin has.
  [[nodiscard]] ledger::TileTree& tree();
  /// The verified root of the first `size` entries under `checkpoint()`.
  [[nodiscard]] ledger::Prefix prefix(std::uint64_t size);
  /// Takes the lineage from the founding entries.
  void adopt(const ledger::Checkpoint& now, const Proofs& founding);
  /// Asks for the founding entries, and adopts them under the given key or else the one that they name.
  void meet();
  void pin_first_contact(const NodeMemory& memory);
  /// False if the node is not a successor of the pinned ledger. If it is one, this follows it or throws.
  [[nodiscard]] bool follow_successor(const NodeMemory& memory, const Remembered& before);
  void require_same_history(const NodeMemory& memory, const Remembered& before);
  [[nodiscard]] std::optional<ledger::Evidence> conflict_with_shorter(const ledger::Checkpoint& earlier);
  /// Evidence that a shorter log is a fork. Empty if the node only lags, or if that is not known yet.
  [[nodiscard]] std::optional<ledger::Evidence> conflict_with_longer(const Remembered& before);
  void remember(const NodeMemory& memory);
  [[noreturn]] void throw_fork(const NodeMemory& memory, const ledger::Evidence& evidence,
                               std::string_view how) const;
  [[noreturn]] void throw_changed(std::string_view how, std::string_view evidence = {}) const;

  Http& http_;
  std::string url_;
  RemoteLog remote_;
  std::optional<ledger::VerifierKey> given_key_;
  Notice notice_;
  /// The stored pin, as this command last saw it.
  Remembered pin_;
  /// What the last reply showed.
  Remembered latest_;
  std::map<std::uint64_t, ledger::Prefix> prefixes_;
  RememberedLog tiles_{latest_, &remote_};
  std::optional<ledger::TileTree> tree_;
  bool has_followed_successor_ = false;
  bool is_stored_ = true;
};

}  // namespace client
