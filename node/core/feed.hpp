#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace node {

/// Announces how many entries this node has committed, to threads that wait for more. Thread-safe.
class Feed {
 public:
  void publish(std::uint64_t size) {
    {
      const std::lock_guard lock(mutex_);
      if (size <= size_) return;
      size_ = size;
    }
    changed_.notify_all();
  }

  /// Ends every wait, now and later.
  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] std::uint64_t size() const {
    const std::lock_guard lock(mutex_);
    return size_;
  }

  [[nodiscard]] bool closed() const {
    const std::lock_guard lock(mutex_);
    return closed_;
  }

  /// Waits until entry `index` is committed. Returns false on a time-out, or if the feed closes first.
  [[nodiscard]] bool wait_for(std::uint64_t index, std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, timeout, [&] { return closed_ || index < size_; });
    return index < size_;
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t size_ = 0;
  bool closed_ = false;
};

}  // namespace node
