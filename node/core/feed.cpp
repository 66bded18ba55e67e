#include "node/core/feed.hpp"

namespace node {

void Feed::publish(std::uint64_t size) {
  {
    const std::lock_guard lock(mutex_);
    if (size <= size_) return;
    size_ = size;
  }
  changed_.notify_all();
}

void Feed::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

std::uint64_t Feed::size() const {
  const std::lock_guard lock(mutex_);
  return size_;
}

bool Feed::closed() const {
  const std::lock_guard lock(mutex_);
  return closed_;
}

bool Feed::wait_for(std::uint64_t index, std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [&] { return closed_ || index < size_; });
  return index < size_;
}

}  // namespace node
