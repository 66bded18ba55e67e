#pragma once

#include <mutex>
#include <utility>

namespace node {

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

}  // namespace node
