#pragma once

#include <semaphore.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "node/core/role.hpp"

namespace node {

/// One request's transactions. The HTTP thread owns this object, and waits on it for the sequencer's answer.
class PendingWrite {
 public:
  PendingWrite(std::span<const ledger::Verified> verified, const IpAddress& sender);
  PendingWrite(const PendingWrite&) = delete;
  PendingWrite& operator=(const PendingWrite&) = delete;
  ~PendingWrite() { sem_destroy(&answered_); }

  /// Wakes the HTTP thread, which may destroy this object before the call returns.
  void answer(std::vector<Outcome> outcomes);
  [[nodiscard]] std::vector<Outcome> wait_for_outcomes();

  const std::span<const ledger::Verified> transactions;
  const IpAddress client;
  const std::size_t calls;

 private:
  std::vector<Outcome> outcomes_;
  /// A POSIX semaphore costs the sequencer one system call. A promise costs two, and `std::binary_semaphore`
  /// spins.
  sem_t answered_{};
};

using PendingWrites = std::vector<PendingWrite*>;

/// Passes writes from the HTTP threads to the sequencer's thread. When it is full, new writes are refused.
class WriteQueue {
 public:
  /// Queues the transactions, and blocks until the sequencer has answered.
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const IpAddress& client);

  /// Returns the queued writes, up to one commit's worth. It waits only while the queue is empty, and at most
  /// for `timeout`.
  [[nodiscard]] PendingWrites take(std::chrono::milliseconds timeout);

  /// Ends the present or the next wait in `take`, even with nothing to take.
  void wake();

  /// Refuses new writes. Those already queued can still be taken.
  void close();
  [[nodiscard]] bool drained() const;
  [[nodiscard]] std::size_t queued_calls() const;

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<PendingWrite*> writes_;
  std::size_t calls_ = 0;
  bool woken_ = false;
  bool closed_ = false;
};

}  // namespace node
