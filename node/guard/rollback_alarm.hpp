#pragma once

#include <mutex>

#include "node/core/damage.hpp"
#include "node/core/reader_pool.hpp"
#include "node/core/role.hpp"
#include "node/guard/guard.hpp"

namespace node {

/// Stops a node that is shown a checkpoint of its own key which its log lacks. A whole machine that is put
/// back to a snapshot brings old guards with it, so only its players can tell it. Thread-safe.
class RollbackAlarm {
 public:
  RollbackAlarm(Guard guard, DamageAlarm& damage) : guard_(std::move(guard)), damage_(damage) {}

  [[nodiscard]] const Guard& guard() const { return guard_; }

  /// Raises the alarm if the note calls for it. Declines with `rolled_back` while it is raised, and with
  /// `unavailable` if the role cannot tell just now. A note that does not verify is passed over.
  [[nodiscard]] Answer<void> check(std::string_view note, ReaderPool& store, Role& role);
  /// Requires the log key to have signed it. Returns the reason that the node gives from now on.
  std::string raise(const ledger::Checkpoint& shown);

 private:
  Guard guard_;
  DamageAlarm& damage_;
  std::mutex mutex_;
  std::uint64_t longest_shown_ = 0;
  std::optional<std::string> reason_;
};

}  // namespace node
