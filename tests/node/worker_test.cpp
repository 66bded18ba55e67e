// The loop that all of a node's background work runs in.

#include <gmock/gmock.h>

#include <atomic>

#include "node/core/worker.hpp"
#include "tests/support/process.hpp"

namespace {

using node::Worker;

constexpr std::chrono::hours longer_than_any_test(1);

TEST(BackgroundWorker, LogsEachFailureOnceAndThenTheRecovery) {
  Worker worker({.messages = {"cannot work", "works again"}, .first_retry = Worker::Delay(1)});
  std::atomic<int> steps = 0;
  testing::internal::CaptureStderr();
  worker.start([&] {
    const int step = ++steps;
    if (step == 2) return Worker::idle({});
    if (step <= 4) throw std::runtime_error(step < 4 ? "first cause" : "second cause");
    return step < 7 ? Worker::after({}) : Worker::finished();
  });
  EXPECT_TRUE(support::eventually([&] { return steps >= 7; }));
  worker.stop();
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("[^ ]+ error cannot work: first cause\n"
                                    "[^ ]+ error cannot work: second cause\n"
                                    "[^ ]+ info works again\n"));
  EXPECT_EQ(steps, 7);
}

TEST(BackgroundWorker, AWakeupOrAStopEndsItsWait) {
  node::Wakeup wakeup;
  Worker worker({.first_retry = longer_than_any_test, .wakeup = &wakeup});
  std::atomic<int> steps = 0;
  worker.start([&] { return ++steps == 1 ? Worker::after(longer_than_any_test) : Worker::retry(); });
  ASSERT_TRUE(support::eventually([&] { return steps == 1; }));
  wakeup.notify();
  ASSERT_TRUE(support::eventually([&] { return steps == 2; }));
  wakeup.notify();
  worker.stop();
  EXPECT_EQ(steps, 2) << "a wake-up does not shorten the wait after a failure";
}

}  // namespace
