#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include "client/api/http.hpp"
#include "node/core/worker.hpp"

namespace node {

/// The pace that a replica's upstream reports, polled in the background. Thread-safe.
class UpstreamPace {
 public:
  explicit UpstreamPace(const std::string& url);

  [[nodiscard]] std::uint64_t interval_ms() const { return interval_ms_; }
  [[nodiscard]] std::uint64_t wait_ms() const;
  /// Call it when the log has grown, since a turn may have been taken.
  void refresh();

 private:
  Worker::Next step(client::Http& http);

  std::atomic<std::uint64_t> interval_ms_ = 0;
  /// By this node's clock.
  std::atomic<std::uint64_t> next_turn_ms_ = 0;
  Wakeup stale_;
  Worker worker_;
};

}  // namespace node
