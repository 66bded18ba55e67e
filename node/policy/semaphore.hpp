#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace node {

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
