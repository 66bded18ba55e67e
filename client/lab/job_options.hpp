#pragma once

#include <cstdint>
#include <functional>

#include "client/lab/cycle.hpp"
#include "ledger/base/cores.hpp"

namespace client::lab {

/// Who does a long job, and who watches it.
struct JobOptions {
  /// 0 is one for each processor that this process may use.
  std::size_t threads = 0;
  /// Called now and then, on the calling thread only.
  ledger::ProgressReport progress;
  /// Asked on any thread. Once it is true, tasks that have not ended are dropped.
  std::function<bool()> interrupted;

  [[nodiscard]] std::size_t thread_count() const;
  void report(std::uint64_t done, std::uint64_t total) const;

  /// A task passes the pulse on to the engine, so that it can be dropped midway.
  using Task = std::function<void(std::uint64_t index, const StepCallback& on_steps)>;

  /// Runs tasks 0 to `count - 1`, in any order. `tick` gets the number that have ended, on the calling
  /// thread. The first exception stops the rest, and is thrown from here.
  void run(std::uint64_t count, const Task& task,
           const std::function<void(std::uint64_t finished)>& on_progress = {}) const;
};

}  // namespace client::lab
