#include "ledger/base/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace ledger {

std::size_t core_count() {
  static const std::size_t count = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  }();
  return count;
}

void parallel_for(std::uint64_t count, const std::function<void(std::uint64_t)>& task,
                  const ParallelOptions& sharing) {
  std::atomic<std::uint64_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&](const std::function<void()>& first) {
    try {
      if (first) first();
      for (std::uint64_t index = next++; index < count && !failed; index = next++) task(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  static Allowance idle_cores(core_count());
  Allowance::Share taken(idle_cores);
  const std::uint64_t useful_threads = count / sharing.grain + (sharing.meanwhile ? 1 : 0);
  std::uint64_t threads = std::min<std::uint64_t>(sharing.threads, useful_threads);
  while (sharing.threads == 0 && threads < useful_threads && taken.take(1)) ++threads;
  {
    std::vector<std::jthread> workers;
    while (workers.size() + 1 < threads) workers.emplace_back([&] { work({}); });
    work(sharing.meanwhile);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ledger
