#include "node/core/damage.hpp"

#include <fmt/core.h>

#include "node/core/logging.hpp"

namespace node {

std::string with_repair_advice(const DamagedStore& damage, const std::string& data_folder) {
  return fmt::format(
      "{}. With the node stopped, `lifeledgerd --data {} --rebuild` repairs it from its log. If the log "
      "itself is damaged, fill a new folder from a replica or an export with `lifeledgerd --data NEW "
      "--restore SOURCE`",
      damage.what(), data_folder);
}

std::string DamageAlarm::raise(const std::string& cause) {
  const std::lock_guard lock(mutex_);
  if (!reason_) {
    reason_ = "this node signs and stores nothing more, because " + cause;
    logging::error(*reason_);
  }
  return *reason_;
}

std::optional<std::string> DamageAlarm::reason() const {
  const std::lock_guard lock(mutex_);
  return reason_;
}

}  // namespace node
