#include "client/lab/job_options.hpp"

#include <atomic>
#include <exception>
#include <thread>

namespace client::lab {
namespace {

struct Cancelled : std::exception {};

}  // namespace

std::size_t JobOptions::thread_count() const { return threads != 0 ? threads : ledger::core_count(); }

void JobOptions::report(std::uint64_t done, std::uint64_t total) const {
  if (progress) progress(done, total);
}

void JobOptions::run(std::uint64_t count, const Task& task,
                     const std::function<void(std::uint64_t)>& on_progress) const {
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

}  // namespace client::lab
