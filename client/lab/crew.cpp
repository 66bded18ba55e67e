#include "client/lab/crew.hpp"

#include <sched.h>

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace client::lab {
namespace {

struct Dropped : std::exception {};

}  // namespace

unsigned Crew::size() const {
  if (threads != 0) return threads;
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

void Crew::report(std::uint64_t done, std::uint64_t total) const {
  if (progress) progress(done, total);
}

void Crew::run(std::uint64_t count, const Task& task, const std::function<void(std::uint64_t)>& tick) const {
  std::atomic<std::uint64_t> started = 0;
  std::atomic<std::uint64_t> ended = 0;
  std::atomic<bool> stopped = false;
  std::exception_ptr failure;

  const auto work = [&](bool is_caller) {
    const life::Pulse pulse = [&](std::uint64_t) {
      if (stopped || (interrupted && interrupted())) throw Dropped();
      if (is_caller && tick) tick(ended);
    };
    try {
      for (std::uint64_t index = started++; index < count; index = started++) {
        pulse(0);
        task(index, pulse);
        ++ended;
      }
    } catch (const Dropped&) {
      stopped = true;
    } catch (...) {
      if (!stopped.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min<std::uint64_t>(size(), count)) others.emplace_back(work, false);
    work(true);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace client::lab
