#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <thread>

#include "node/core/failure_log.hpp"
#include "node/core/threads.hpp"

namespace node {

/// Calls a step function again and again on a thread of its own. If the step throws, the worker logs that
/// once and retries. Declare it after the members that the step uses, so that it stops before they go.
class Worker {
 public:
  using Delay = std::chrono::milliseconds;

  /// What a step returns: how it went, and when to run the next one.
  struct Next {
    enum class Kind { succeeded, idle, retry, finished };
    Kind kind;
    Delay delay{};
  };
  static Next after(Delay delay) { return {Next::Kind::succeeded, delay}; }
  /// There was nothing to do, so an earlier failure does not count as over.
  static Next idle(Delay delay) { return {Next::Kind::idle, delay}; }
  /// The step failed, and has logged that itself.
  static Next retry() { return {Next::Kind::retry}; }
  static Next finished() { return {Next::Kind::finished}; }

  struct Settings {
    FailureLog::Messages messages;
    /// The wait after a failure doubles from the first of these up to the second.
    Delay first_retry{500};
    Delay longest_retry = first_retry;
    /// Ends the wait between steps early, but not the wait after a failure.
    Wakeup* wakeup = nullptr;
    /// An extra wait between steps, which `wakeup` does not shorten.
    Delay least_delay{};
    bool low_priority = false;
  };

  explicit Worker(Settings settings) : settings_(std::move(settings)) {}
  ~Worker() { stop(); }

  /// Call it at most once. `step` may own things that cannot be copied, such as a connection.
  template <typename Step>
  void start(Step step) {
    thread_ = std::thread([this, step = std::move(step)]() mutable { run(std::ref(step)); });
  }

  /// A step passes this to anything that may take long. It may also throw `Interrupted` to end the worker.
  [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }
  /// Thread-safe, and does not wait.
  void request_stop() { stop_.request_stop(); }

  /// Returns once the thread has ended.
  void stop() {
    request_stop();
    if (thread_.joinable()) thread_.join();
  }

 private:
  /// Lets writes go first when all cores are busy. On Linux each thread has its own priority.
  static void lower_thread_priority() {
    constexpr int niceness = 10;
    const auto self = static_cast<id_t>(gettid());
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + niceness);
  }

  void run(const std::function<Next()>& step) const {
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

  const Settings settings_;
  std::stop_source stop_;
  std::thread thread_;
};

}  // namespace node
