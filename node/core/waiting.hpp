#pragma once

// Waits that end as soon as a stop is requested.

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <utility>

namespace node {

/// Thrown to abandon long work, because the node is stopping.
struct Interrupted : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "the node is stopping"; }
};

/// Wakes one sleeping thread. If none is sleeping, the next sleep ends at once.
class Wakeup {
 public:
  void notify() {
    const std::lock_guard lock(mutex_);
    notified_ = true;
    changed_.notify_all();
  }

  /// False once stopped.
  bool sleep(std::chrono::milliseconds longest, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, longest, [this] { return std::exchange(notified_, false); });
    return !stop.stop_requested();
  }

  /// The same, without a time limit.
  bool await(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return std::exchange(notified_, false); });
    return !stop.stop_requested();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool notified_ = false;
};

/// False once stopped.
inline bool pause_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  return Wakeup().sleep(time, stop);
}

}  // namespace node
