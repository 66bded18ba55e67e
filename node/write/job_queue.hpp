#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>

#include "node/core/role.hpp"

namespace node {

/// One request's transactions, and the way to answer it.
struct Job {
  std::span<const ledger::Verified> transactions;
  Address client;
  std::size_t calls = 0;
  std::promise<std::vector<Outcome>> answer;
};

/// Where HTTP threads wait for the one writer. Bounded: past its limit a job is refused, not queued.
class JobQueue {
 public:
  /// Blocks until whoever takes the job has answered it.
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Address& client);

  /// What is waiting, up to one commit's worth. Never waits for more once there is any; none after
  /// `patience`.
  [[nodiscard]] std::vector<Job> take(std::chrono::milliseconds patience);

  /// Ends the present or the next wait in `take`, even with nothing to take.
  void wake();

  /// Refuses new jobs. Those already queued can still be taken.
  void close();
  [[nodiscard]] bool drained() const;
  [[nodiscard]] std::size_t queued_calls() const;

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::size_t calls_ = 0;
  bool woken_ = false;
  bool closed_ = false;
};

}  // namespace node
