#pragma once

#include <semaphore.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "node/core/role.hpp"

namespace node {

/// One request's transactions, and the way to answer it.
class PendingWrite {
 public:
  PendingWrite(std::span<const ledger::Verified> verified, const IpAddress& sender);
  PendingWrite(const PendingWrite&) = delete;
  PendingWrite& operator=(const PendingWrite&) = delete;
  ~PendingWrite() { sem_destroy(&answered_); }

  /// The job may be gone by the time that this returns.
  void answer(std::vector<Outcome> outcomes);
  [[nodiscard]] std::vector<Outcome> wait_for_outcomes();

  const std::span<const ledger::Verified> transactions;
  const IpAddress client;
  const std::size_t calls;

 private:
  std::vector<Outcome> outcomes_;
  /// A promise costs the writer two system calls, and the standard semaphore spins. This costs one.
  sem_t answered_{};
};

using PendingWrites = std::vector<PendingWrite*>;

/// Where HTTP threads wait for the one writer. Bounded: past its limit a job is refused, not queued.
class WriteQueue {
 public:
  /// Blocks until whoever takes the job has answered it.
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const IpAddress& client);

  /// What is waiting, up to one commit's worth. Never waits for more once there is any; none after
  /// `timeout`.
  [[nodiscard]] PendingWrites take(std::chrono::milliseconds timeout);

  /// Ends the present or the next wait in `take`, even with nothing to take.
  void wake();

  /// Refuses new jobs. Those already queued can still be taken.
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
