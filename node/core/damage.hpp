#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "ledger/store/sqlite.hpp"

namespace node {

using ledger::DamagedStore;

/// Says what is damaged, and which command repairs it.
[[nodiscard]] std::string with_repair_advice(const DamagedStore& damage, const std::string& data_folder);

/// Raised by the first thread that finds damage in the node's store, or a fault in its log. After that, the
/// node adds nothing to its log until it is restarted. Thread-safe.
class DamageAlarm {
 public:
  explicit DamageAlarm(std::string data_folder) : data_folder_(std::move(data_folder)) {}

  /// Only the first cause is kept and logged. Both return `reason()`.
  std::string raise(const DamagedStore& damage) { return raise(with_repair_advice(damage, data_folder_)); }
  std::string raise(const std::string& cause);
  [[nodiscard]] std::optional<std::string> reason() const;

 private:
  std::string data_folder_;
  mutable std::mutex mutex_;
  std::optional<std::string> reason_;
};

}  // namespace node
