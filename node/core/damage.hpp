#pragma once

#include <fmt/core.h>

#include <mutex>
#include <optional>
#include <string>

#include "ledger/store/sqlite.hpp"
#include "node/core/logging.hpp"

namespace node {

using ledger::DamagedStore;

/// Says what is damaged, and which command repairs it.
[[nodiscard]] inline std::string with_repair_advice(const DamagedStore& damage,
                                                    const std::string& data_folder) {
  return fmt::format(
      "{}. With the node stopped, `lifeledgerd --data {} --rebuild` repairs it from its log. If the log "
      "itself is damaged, fill a new folder from a replica or an export with `lifeledgerd --data NEW "
      "--restore SOURCE`",
      damage.what(), data_folder);
}

/// Raised by the first thread that finds damage in the node's store, or a fault in its log. After that, the
/// node adds nothing to its log until it is restarted. Thread-safe.
class DamageAlarm {
 public:
  explicit DamageAlarm(std::string data_folder) : data_folder_(std::move(data_folder)) {}

  /// Only the first cause is kept and logged. Both return `reason()`.
  std::string raise(const DamagedStore& damage) { return raise(with_repair_advice(damage, data_folder_)); }

  std::string raise(const std::string& cause) {
    const std::lock_guard lock(mutex_);
    if (!reason_) {
      reason_ = "this node signs and stores nothing more, because " + cause;
      logging::error(*reason_);
    }
    return *reason_;
  }

  [[nodiscard]] std::optional<std::string> reason() const {
    const std::lock_guard lock(mutex_);
    return reason_;
  }

 private:
  std::string data_folder_;
  mutable std::mutex mutex_;
  std::optional<std::string> reason_;
};

}  // namespace node
