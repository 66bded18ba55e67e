#include "ledger/base/cores.hpp"

#include <gtest/gtest.h>

#include <future>
#include <thread>

namespace {

using ledger::parallel_for;

TEST(Spread, RunsEveryTaskOnce) {
  for (const std::size_t threads : {0, 1, 5}) {
    for (const std::size_t count : {0, 1, 1000}) {
      std::vector<int> runs(count);
      parallel_for(count, [&](std::uint64_t index) { ++runs[index]; }, {.threads = threads, .grain = 16});
      EXPECT_EQ(runs, std::vector<int>(count, 1));
    }
  }
}

TEST(Spread, LetsTheCallerDoOtherWorkMeanwhile) {
  std::promise<std::thread::id> helper;
  const auto wait_for_helper = [caller = std::this_thread::get_id(), &helper] {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_NE(helper.get_future().get(), caller);
  };
  parallel_for(1, [&](std::uint64_t) { helper.set_value(std::this_thread::get_id()); },
               {.threads = 2, .meanwhile = wait_for_helper});
}

TEST(Spread, StopsAtAnExceptionAndThrowsIt) {
  const auto fail_once = [](std::uint64_t index) {
    if (index == 100) throw std::range_error("task 100");
  };
  EXPECT_THROW(parallel_for(~std::uint64_t{0}, fail_once, {.threads = 3}), std::range_error);
}

}  // namespace
