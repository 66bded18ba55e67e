#include "client/lab/job_options.hpp"

#include <atomic>
#include <exception>
#include <thread>

namespace client::lab {
namespace {

struct Dropped : std::exception {};

}  // namespace

std::size_t JobOptions::size() const { return threads != 0 ? threads : ledger::core_count(); }

void JobOptions::report(std::uint64_t done, std::uint64_t total) const {
  if (progress) progress(done, total);
}

void JobOptions::run(std::uint64_t count, const Task& task,
                     const std::function<void(std::uint64_t)>& tick) const {
  std::atomic<std::uint64_t> ended = 0;
  std::atomic<bool> stopped = false;
  const Pulse pulse = [&, caller = std::this_thread::get_id()](std::uint64_t) {
    if (stopped || (interrupted && interrupted())) throw Dropped();
    if (tick && std::this_thread::get_id() == caller) tick(ended);
  };
  const auto run_one = [&](std::uint64_t index) {
    try {
      pulse(0);
      task(index, pulse);
      ++ended;
    } catch (...) {
      if (!stopped.exchange(true)) throw;
    }
  };
  try {
    ledger::spread(count, run_one, {.threads = size()});
  } catch (const Dropped&) {
    return;  // What has ended by now is the result.
  }
}

}  // namespace client::lab
