#pragma once

// Runs long jobs on several cores, and reports their progress.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace ledger {

/// Called periodically during a long job. A total of 0 means unknown. It may throw to cancel the job.
using ProgressReport = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// Shows the user a message while a job is running. `ignore_notice` discards it.
using Notice = std::function<void(std::string_view)>;
inline void ignore_notice(std::string_view /*words*/) {}

/// The number of cores that this process may use.
[[nodiscard]] std::size_t core_count();

struct ParallelOptions {
  /// The number of threads, including the caller's. With 0, it uses the cores that no other caller is using.
  std::size_t threads = 0;
  /// The minimum number of tasks for each thread.
  std::uint64_t grain = 1;
  /// The calling thread runs this first, while the others start on the tasks.
  std::function<void()> meanwhile;
};

/// The grain of tasks that each check a signature.
inline constexpr std::uint64_t signature_grain = 16;

/// Runs tasks 0 to `count - 1` in parallel, and waits for them. If one throws, no more are started, and the
/// first exception is rethrown here.
void parallel_for(std::uint64_t count, const std::function<void(std::uint64_t)>& task,
                  const ParallelOptions& sharing = {});

}  // namespace ledger
