#include "node/core/worker.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace node {
namespace {

/// Lets writes go first when all cores are busy. On Linux each thread has its own priority.
void lower_thread_priority() {
  constexpr int niceness = 10;
  const auto self = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + niceness);
}

}  // namespace

void Worker::stop() {
  request_stop();
  if (thread_.joinable()) thread_.join();
}

void Worker::run(const std::function<Next()>& step) const {
  if (settings_.low_priority) lower_thread_priority();
  const std::stop_token stop = stop_token();
  FailureLog failures(settings_.messages);
  Wakeup never_notified;
  Wakeup& wakeup = settings_.wakeup != nullptr ? *settings_.wakeup : never_notified;

  for (Delay backoff = settings_.first_retry; !stop.stop_requested();) {
    Next next = retry();
    try {
      next = step();
    } catch (const Interrupted&) {
      return;
    } catch (const std::exception& error) {
      if (!stop.stop_requested()) failures.failed(error.what());
    }
    switch (next.kind) {
      case Next::Kind::finished:
        return;
      case Next::Kind::retry:
        pause_for(backoff, stop);
        backoff = std::min(2 * backoff, settings_.longest_retry);
        break;
      case Next::Kind::succeeded:
        failures.succeeded();
        backoff = settings_.first_retry;
        [[fallthrough]];
      case Next::Kind::idle:
        pause_for(settings_.least_delay, stop);
        wakeup.sleep(next.delay, stop);
    }
  }
}

}  // namespace node
