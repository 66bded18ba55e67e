#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "node/core/logging.hpp"

namespace node {

/// For work that is retried: logs a failure once, however often it repeats, and then the recovery.
/// Thread-safe.
class FailureLog {
 public:
  struct Messages {
    /// The cause follows this, after a colon.
    std::string failure;
    std::string recovery;
    void (*log_failure)(std::string_view) = logging::error;
  };

  explicit FailureLog(Messages messages) : messages_(std::move(messages)) {}

  void failed(const std::string& cause) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(cause_, cause) != cause) messages_.log_failure(messages_.failure + ": " + cause);
  }

  void succeeded() {
    const std::lock_guard lock(mutex_);
    if (std::exchange(cause_, std::nullopt)) logging::info(messages_.recovery);
  }

  /// Why the last attempt failed, if it did.
  [[nodiscard]] std::optional<std::string> cause() const {
    const std::lock_guard lock(mutex_);
    return cause_;
  }

 private:
  const Messages messages_;
  mutable std::mutex mutex_;
  std::optional<std::string> cause_;
};

}  // namespace node
