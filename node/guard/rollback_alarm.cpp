#include "node/guard/rollback_alarm.hpp"

#include <fmt/core.h>

#include "node/core/logging.hpp"

namespace node {
namespace {

/// The size of the store's log, unless that log contains the head.
std::optional<std::uint64_t> size_unless_contains(ReaderPool& store, const ledger::TreeHead& head) {
  auto view = store.view();
  const ledger::TreeHead own = ledger::peek_checkpoint(view.log.checkpoint()).value();
  const bool contains =
      head.size >= own.size
          ? head == own
          : view.log.read_tree(own, [&](ledger::TileTree& tree) { return tree.extends(head); });
  return contains ? std::nullopt : std::optional(own.size);
}

}  // namespace

// A checkpoint is normally in the log, and then its signature need not be checked.
Answer<void> RollbackAlarm::check(std::string_view note) {
  const auto unverified = ledger::peek_checkpoint(note);
  if (const auto held = unverified ? size_unless_contains(*node_.store, *unverified) : std::nullopt) {
    if (const auto shown = ledger::open_checkpoint(note, guard_.key())) {
      const Answer<bool> is_lost = node_.role->is_rolled_back(*shown, *held);
      if (!is_lost) return decline(is_lost.error());
      if (*is_lost) raise(*shown);
    }
  }
  const std::lock_guard lock(mutex_);
  return reason_ ? decline({RequestError::rolled_back, *reason_}) : Answer<void>();
}

std::string RollbackAlarm::raise(const ledger::Checkpoint& shown) {
  const std::string cause = fmt::format(
      "its log key has signed a checkpoint of {} entries that its log does not contain. It was restored from "
      "an old copy, and signing more would fork the log. Its operator must stop it, and catch up from a "
      "replica or a newer export with `lifeledgerd --data DIR --restore SOURCE`. If no copy has those "
      "entries, --succeed continues the ledger without them, under a new key",
      shown.size);
  node_.damage.raise(cause);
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

}  // namespace node
