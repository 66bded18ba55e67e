#pragma once

// Runs long jobs on several cores, and reports their progress.

#include <atomic>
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

/// A limited resource that threads share, such as buffered bytes or slots on the event stream.
class Allowance {
 public:
  explicit Allowance(std::size_t limit) : limit_(limit) {}

  [[nodiscard]] std::size_t used() const { return used_; }

  /// The amount that one holder has taken. The destructor releases it.
  class Share {
   public:
    explicit Share(Allowance& whole) : whole_(whole) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { whole_.used_ -= held_; }

    /// Returns false, and takes nothing, if less than `amount` is left.
    [[nodiscard]] bool take(std::size_t amount) {
      std::size_t used = whole_.used_;
      do {
        if (used + amount > whole_.limit_) return false;
      } while (!whole_.used_.compare_exchange_weak(used, used + amount));
      held_ += amount;
      return true;
    }

   private:
    Allowance& whole_;
    std::size_t held_ = 0;
  };

 private:
  std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
};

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
