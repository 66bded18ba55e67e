#pragma once

// Long work: the one way to spread it over the processor's cores, and to watch it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace ledger {

/// Told now and then how much of a long job is done. A total of 0 is unknown. It may throw to end the job.
using ProgressReport = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// Tells the user something on the way.
using Notice = std::function<void(std::string_view)>;
inline void unheeded(std::string_view /*words*/) {}

/// How many this process may use.
[[nodiscard]] std::size_t core_count();

struct Sharing {
  /// The caller's included. 0 takes the cores that no other caller is using.
  std::size_t threads = 0;
  /// How many tasks are worth starting a thread for.
  std::uint64_t grain = 1;
  /// What the calling thread does first, while the others start on the tasks.
  std::function<void()> meanwhile;
};

/// The grain of tasks that each check a signature.
inline constexpr std::uint64_t signature_grain = 16;

/// Runs tasks 0 to `count - 1`, in any order, and returns when all have ended. After an exception no more are
/// begun, and the first is thrown from here.
void spread(std::uint64_t count, const std::function<void(std::uint64_t)>& task, const Sharing& sharing = {});

}  // namespace ledger
