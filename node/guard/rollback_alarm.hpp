#pragma once

#include <fmt/core.h>

#include <mutex>

#include "node/core/context.hpp"
#include "node/core/logging.hpp"
#include "node/guard/guard.hpp"

namespace node {

/// Stops a node when a client shows it a checkpoint that its own key signed and its log lacks. Restoring a
/// whole machine from a snapshot restores its old guards too, so only clients can reveal that. Thread-safe.
class RollbackAlarm {
 public:
  RollbackAlarm(Context& context, Guard guard) : guard_(std::move(guard)), context_(context) {}

  [[nodiscard]] const Guard& guard() const { return guard_; }

  /// Raises the alarm if the note proves a rollback. Returns `rolled_back` while the alarm is raised, and
  /// `unavailable` if the role cannot tell yet. A note with a bad signature is ignored.
  /// A checkpoint is normally in the log, and then its signature need not be checked.
  [[nodiscard]] OrProblem<void> check(std::string_view note) {
    const auto unverified = ledger::peek_checkpoint(note);
    if (const auto held = unverified ? size_unless_contains(*context_.store, *unverified) : std::nullopt) {
      if (const auto shown = ledger::open_checkpoint(note, guard_.key())) {
        const OrProblem<bool> is_lost = context_.role->is_rolled_back(*shown, *held);
        if (!is_lost) return fail_with(is_lost.error());
        if (*is_lost) raise(*shown);
      }
    }
    const std::lock_guard lock(mutex_);
    return reason_ ? fail_with({RequestError::rolled_back, *reason_}) : OrProblem<void>();
  }

  /// Requires the log key to have signed it. Returns the reason that the node gives from now on.
  std::string raise(const ledger::Checkpoint& shown) {
    const std::string cause = fmt::format(
        "its log key has signed a checkpoint of {} entries that its log does not contain. It was restored "
        "from "
        "an old copy, and signing more would fork the log. Its operator must stop it, and catch up from a "
        "replica or a newer export with `lifeledgerd --data DIR --restore SOURCE`. If no copy has those "
        "entries, --succeed continues the ledger without them, under a new key",
        shown.size);
    context_.damage.raise(cause);
    const std::lock_guard lock(mutex_);
    if (!reason_) reason_ = "this node takes no more moves, because " + cause;
    // Save the longest, so that a restore must reach every checkpoint that was shown.
    if (shown.size > longest_shown_) {
      longest_shown_ = shown.size;
      if (!guard_.save_shown(shown.note))
        logging::error(
            "that checkpoint could not be saved, so do not restart the node before it has caught up:\n" +
            shown.note);
    }
    return *reason_;
  }

 private:
  /// The size of the store's log, unless that log contains the head.
  static std::optional<std::uint64_t> size_unless_contains(ReaderPool& store, const ledger::TreeHead& head) {
    auto view = store.view();
    const ledger::TreeHead own = ledger::peek_checkpoint(view.log.checkpoint()).value();
    const bool contains =
        head.size >= own.size
            ? head == own
            : view.log.read_tree(own, [&](ledger::TileTree& tree) { return tree.extends(head); });
    return contains ? std::nullopt : std::optional(own.size);
  }

  Guard guard_;
  Context& context_;
  std::mutex mutex_;
  std::uint64_t longest_shown_ = 0;
  std::optional<std::string> reason_;
};

}  // namespace node
