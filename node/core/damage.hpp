#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "ledger/store/sqlite.hpp"

namespace node {

using ledger::DamagedStore;

/// What is damaged, and the command that mends it.
[[nodiscard]] std::string with_repair_advice(const DamagedStore& damage, const std::string& data_folder);

/// Raised by whichever thread first meets damage in the node's own store, or a fault in its own log. From
/// then until it stops, the node adds nothing to its log. Thread-safe.
class DamageAlarm {
 public:
  explicit DamageAlarm(std::string data_folder) : data_folder_(std::move(data_folder)) {}

  /// These log it, if it is the first, and return `reason`.
  std::string raise(const DamagedStore& damage) { return raise(with_repair_advice(damage, data_folder_)); }
  std::string raise(const std::string& cause);
  [[nodiscard]] std::optional<std::string> reason() const;

 private:
  std::string data_folder_;
  mutable std::mutex mutex_;
  std::optional<std::string> reason_;
};

}  // namespace node
