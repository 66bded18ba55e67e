#pragma once

#include <atomic>
#include <string>

#include "node/core/logging.hpp"
#include "node/core/threads.hpp"
#include "node/http/message.hpp"

namespace node {

/// Answers for a node that listens but has no ledger yet. Thread-safe.
class Startup {
 public:
  /// `alive` is a replica that has not stopped, which the protocol counts as healthy.
  enum class Health { alive, troubled };

  explicit Startup(std::stop_token stop) : stop_(std::move(stop)) {}

  [[nodiscard]] const std::stop_token& stop() const { return stop_; }

  /// Tells clients why the node is not ready. Throws `Interrupted` once it is stopping.
  void report(Health health, const std::string& reason) {
    if (stop_.stop_requested()) throw Interrupted();
    const std::lock_guard lock(mutex_);
    health_ = health;
    reason_ = reason;
  }

  /// Like `report`, but also logs the reason if it is new, and sleeps before the caller's next try.
  void wait(Health health, const std::string& reason) {
    report(health, reason);
    if (std::exchange(logged_, reason) != reason) logging::warn(reason);
    if (!pause_for(500ms, stop_)) throw Interrupted();
  }

  void finish() {
    const std::lock_guard lock(mutex_);
    finished_ = true;
    changed_.notify_all();
  }

  /// Most starts are short, so an early request waits a moment. Returns whether the start has finished.
  [[nodiscard]] bool wait_until_finished() {
    if (finished_) return true;
    std::unique_lock lock(mutex_);
    return changed_.wait_until(lock, stop_, expected_, [this] { return finished_.load(); });
  }

  [[nodiscard]] Response answer(const Request& request) const {
    const std::lock_guard lock(mutex_);
    if (request.path == "/healthz" && health_ == Health::alive)
      return json_text_response(R"({"status":"starting","role":"replica","size":0})");
    return problem_response(unavailable(reason_));
  }

 private:
  std::stop_token stop_;
  std::atomic<bool> finished_ = false;
  Clock::time_point expected_ = Clock::now() + 2s;
  std::string logged_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Health health_ = Health::troubled;
  std::string reason_ = "the node is starting";
};

}  // namespace node
