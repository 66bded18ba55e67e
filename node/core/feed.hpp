#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace node {

/// Announces how many entries this node has committed, to threads that wait for more. Thread-safe.
class Feed {
 public:
  void publish(std::uint64_t size);
  /// Ends every wait, now and later.
  void close();

  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] bool closed() const;
  /// Waits until entry `index` is committed. Returns false on a time-out, or if the feed closes first.
  [[nodiscard]] bool wait_for(std::uint64_t index, std::chrono::milliseconds timeout);

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t size_ = 0;
  bool closed_ = false;
};

}  // namespace node
