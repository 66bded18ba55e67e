#pragma once

// What threads use to wait for each other and to share values.

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <ctime>
#include <mutex>
#include <stop_token>
#include <utility>

namespace node {

/// Thrown to abandon long work, because the node is stopping.
struct Interrupted : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "the node is stopping"; }
};

/// Wakes one sleeping thread. If none is sleeping, the next sleep ends at once. A stop ends any sleep.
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

/// The CPU time that the calling thread has used. Unlike wall time, it leaves out delays that others cause.
[[nodiscard]] inline std::chrono::microseconds thread_time() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::microseconds(used.tv_nsec / 1000);
}

/// A value that several threads read and replace as a whole.
template <typename Value>
class SharedValue {
 public:
  [[nodiscard]] Value get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

  /// Returns the previous value.
  Value set(Value value) {
    const std::lock_guard lock(mutex_);
    return std::exchange(value_, std::move(value));
  }

 private:
  mutable std::mutex mutex_;
  Value value_{};
};

/// A lock that a few threads may hold at once. (GCC 12's `std::counting_semaphore` can miss a release.)
class Semaphore {
 public:
  explicit Semaphore(std::size_t count) : free_(count) {}

  void lock() {
    std::unique_lock guard(mutex_);
    freed_.wait(guard, [this] { return free_ > 0; });
    --free_;
  }

  void unlock() {
    {
      const std::lock_guard guard(mutex_);
      ++free_;
    }
    freed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::size_t free_;
};

}  // namespace node
