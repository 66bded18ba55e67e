#pragma once

#include <optional>
#include <string>
#include <utility>

#include "node/core/logging.hpp"
#include "node/core/threads.hpp"

namespace node {

/// For work that is retried: logs a failure once, however often it repeats, and then the recovery.
/// Thread-safe.
class FailureLog {
 public:
  struct Messages {
    /// The cause follows this, after a colon.
    std::string failure;
    std::string recovery;
    logging::Logger log_failure = logging::error;
  };

  explicit FailureLog(Messages messages) : messages_(std::move(messages)) {}

  void failed(const std::string& cause) {
    if (cause_.set(cause) != cause) messages_.log_failure(messages_.failure + ": " + cause);
  }

  void succeeded() {
    if (cause_.set(std::nullopt)) logging::info(messages_.recovery);
  }

  /// Why the last attempt failed, if it did.
  [[nodiscard]] std::optional<std::string> cause() const { return cause_.get(); }

 private:
  const Messages messages_;
  SharedValue<std::optional<std::string>> cause_;
};

}  // namespace node
