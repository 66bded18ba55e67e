#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <nlohmann/json.hpp>
#include <string>

#include "client/api/http.hpp"
#include "client/api/session.hpp"
#include "node/core/role.hpp"
#include "node/core/worker.hpp"

namespace node {

/// The pace that a replica's upstream reports, polled in the background. Thread-safe.
class UpstreamPace {
 public:
  explicit UpstreamPace(const std::string& url)
      : worker_({.messages = {"cannot read the upstream's pace", "reading the upstream's pace again"},
                 .wakeup = &stale_,
                 .least_delay = 50ms}) {
    client::Http http(url, {.timeout = 5s, .stop = worker_.stop_token()});
    worker_.start([this, http = std::move(http)]() mutable { return step(http); });
  }

  [[nodiscard]] std::uint64_t interval_ms() const { return interval_ms_; }

  [[nodiscard]] std::uint64_t wait_ms() const {
    const std::uint64_t now = now_ms();
    return std::max(next_turn_ms_.load(), now) - now;
  }

  /// Call it when the log has grown, since a turn may have been taken.
  void refresh() {
    if (interval_ms_ > 0) stale_.notify();
  }

 private:
  Worker::Next step(client::Http& http) try {
    const client::Http::Reply reply = http.get("/v1/ledger", limits::note_bytes);
    if (reply.status == 404) return Worker::after(30s);  // A static copy has no such route.
    const Json ledger = ledger::parse_json(reply.body).value_or(Json());
    next_turn_ms_ = now_ms() + client::number_of(ledger, "pace_wait_ms");
    interval_ms_ = client::number_of(ledger, "pace_ms");
    return Worker::after(2s);
  } catch (const IoError&) {
    return Worker::idle(2s);  // The replica already reports an upstream that cannot be reached.
  }

  std::atomic<std::uint64_t> interval_ms_ = 0;
  /// By this node's clock.
  std::atomic<std::uint64_t> next_turn_ms_ = 0;
  Wakeup stale_;
  Worker worker_;
};

}  // namespace node
