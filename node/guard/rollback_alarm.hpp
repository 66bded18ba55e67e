#pragma once

#include <mutex>

#include "node/core/context.hpp"
#include "node/guard/guard.hpp"

namespace node {

/// Stops a node when a client shows it a checkpoint that its own key signed and its log lacks. Restoring a
/// whole machine from a snapshot restores its old guards too, so only clients can reveal that. Thread-safe.
class RollbackAlarm {
 public:
  RollbackAlarm(Context& node, Guard guard) : guard_(std::move(guard)), node_(node) {}

  [[nodiscard]] const Guard& guard() const { return guard_; }

  /// Raises the alarm if the note proves a rollback. Returns `rolled_back` while the alarm is raised, and
  /// `unavailable` if the role cannot tell yet. A note with a bad signature is ignored.
  [[nodiscard]] Answer<void> check(std::string_view note);
  /// Requires the log key to have signed it. Returns the reason that the node gives from now on.
  std::string raise(const ledger::Checkpoint& shown);

 private:
  Guard guard_;
  Context& node_;
  std::mutex mutex_;
  std::uint64_t longest_shown_ = 0;
  std::optional<std::string> reason_;
};

}  // namespace node
