#include "node/http/parallel.hpp"

#include <atomic>
#include <future>
#include <vector>

#include "ledger/replay/entry_stream.hpp"
#include "node/http/allowance.hpp"

namespace node {

void check_in_parallel(std::size_t count, const std::function<void(std::size_t)>& check) {
  constexpr std::size_t worth_a_thread = 16;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) check(i);
  };

  static Allowance cores(ledger::core_count());
  Allowance::Share mine(cores);
  std::vector<std::future<void>> helpers;
  if (count >= worth_a_thread && mine.take(1)) {
    while (helpers.size() + 1 < count / worth_a_thread && mine.take(1)) {
      helpers.push_back(std::async(std::launch::async, work));
    }
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace node
