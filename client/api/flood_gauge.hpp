#pragma once

#include <atomic>
#include <cstdint>

namespace client {

/// Notices, from the kernel's count, that a socket is being read without anything coming of it. cpp-httplib
/// 0.11.4 buffers headers and chunk lines without bound, and gives a client no way to meter them.
class FloodGauge {
 public:
  /// These are for the thread that reads.
  void watch(int socket) {
    socket_ = socket;
    note_progress();
  }
  void note_progress() { progressed_ = true; }

  /// For one other thread, to ask often: whether a mebibyte was read since the last progress. If so,
  /// closing will reset the connection, where it would leave the sender waiting at a shut window.
  [[nodiscard]] bool flooded();

 private:
  std::atomic<int> socket_ = -1;
  std::atomic<bool> progressed_ = false;
  std::int64_t read_at_progress_ = 0;
};

}  // namespace client
