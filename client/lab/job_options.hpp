#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>

#include "client/lab/cycle.hpp"
#include "ledger/base/cores.hpp"

namespace client::lab {

/// The threads, progress reports and cancellation of a long job.
struct JobOptions {
  /// 0 means one for each core that this process may use.
  std::size_t threads = 0;
  /// Called periodically, on the calling thread only.
  ledger::ProgressReport progress;
  /// Called on any thread. Once it returns true, unfinished tasks are cancelled.
  std::function<bool()> interrupted;

  [[nodiscard]] std::size_t thread_count() const { return threads != 0 ? threads : ledger::core_count(); }

  void report(std::uint64_t done, std::uint64_t total) const {
    if (progress) progress(done, total);
  }

  /// A task passes the callback on to the engine, so that it can be cancelled while it runs.
  using Task = std::function<void(std::uint64_t index, const StepCallback& on_steps)>;

  /// Runs tasks 0 to `count - 1` in parallel, and calls `on_progress` on the calling thread. The first
  /// exception cancels the other tasks, and is rethrown here.
  void run(std::uint64_t count, const Task& task,
           const std::function<void(std::uint64_t finished)>& on_progress = {}) const {
    struct Cancelled : std::exception {};
    std::atomic<std::uint64_t> finished = 0;
    std::atomic<bool> stopped = false;
    const StepCallback on_steps = [&, caller = std::this_thread::get_id()](std::uint64_t) {
      if (stopped || (interrupted && interrupted())) throw Cancelled();
      if (on_progress && std::this_thread::get_id() == caller) on_progress(finished);
    };
    const auto run_one = [&](std::uint64_t index) {
      try {
        on_steps(0);
        task(index, on_steps);
        ++finished;
      } catch (...) {
        if (!stopped.exchange(true)) throw;
      }
    };
    try {
      ledger::parallel_for(count, run_one, {.threads = thread_count()});
    } catch (const Cancelled&) {
      return;  // The caller keeps the results of the tasks that have finished.
    }
  }
};

}  // namespace client::lab
