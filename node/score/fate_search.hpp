#pragma once

// Searches for a game's fate, at once or in the background.

#include <future>
#include <thread>

#include "client/lab/outlook.hpp"
#include "node/core/threads.hpp"
#include "node/score/ranking.hpp"

namespace node {

struct SearchResult {
  std::uint64_t game = 0;
  client::lab::FateReport report;
  client::lab::Endings endings;
};

struct FateSearch {
  std::uint64_t game = 0;
  life::Board start;
  life::Rule rule;
  /// How many generations it looks at.
  std::uint64_t limit = 0;

  [[nodiscard]] SearchResult run(const client::lab::StepCallback& on_steps = {}) const {
    SearchResult result{game, client::lab::fate_report_of(start, rule, limit, on_steps)};
    if (const auto& cycle = result.report.fate.cycle)
      result.endings = {start, rule, cycle->lifespan, on_steps};
    return result;
  }
};

/// Holds the threads that share it to a fraction of one core, in the order in which they ask. Thread-safe.
class CpuBudget {
 public:
  explicit CpuBudget(int percent) : percent_(percent) {}

  /// Records CPU time that was just used, and returns how long its thread must now pause.
  [[nodiscard]] std::chrono::milliseconds spend(Clock::duration used, Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    covered_at_ = std::max(covered_at_, now - time_to_earn(most_saved)) + time_to_earn(used);
    return std::max(0ms, std::chrono::floor<std::chrono::milliseconds>(covered_at_ - now));
  }

 private:
  /// Enough for one 32x32 start that never settles, so that an idle node scores it without a pause.
  static constexpr auto most_saved = 300ms;

  [[nodiscard]] Clock::duration time_to_earn(Clock::duration cpu_time) const {
    return cpu_time * 100 / percent_;
  }

  int percent_;
  std::mutex mutex_;
  Clock::time_point covered_at_ = Clock::time_point::min();
};

/// Runs one search at a time on a thread of its own.
class BackgroundSearch {
 public:
  /// Gets the CPU time that the search has just used, and returns how long it must pause.
  using Pay = std::function<std::chrono::milliseconds(Clock::duration)>;

  [[nodiscard]] bool is_running() const { return result_.valid(); }

  void begin(FateSearch search, Pay pay) {
    std::packaged_task<SearchResult(const std::stop_token&)> task(
        [search = std::move(search), pay = std::move(pay)](const std::stop_token& stop) {
          return run(search, pay, stop);
        });
    std::future<SearchResult> result = task.get_future();
    thread_ = std::jthread(std::move(task));
    result_ = std::move(result);
  }

  /// The result, if the search has just ended.
  [[nodiscard]] std::optional<SearchResult> take() {
    if (!is_running() || result_.wait_for(0s) != std::future_status::ready) return std::nullopt;
    return result_.get();
  }

 private:
  static SearchResult run(const FateSearch& search, const Pay& pay, const std::stop_token& stop) {
    // Searches that pay for equal slices in turn get equal shares.
    constexpr auto slice = 2ms;
    std::chrono::microseconds paid{};
    const auto pay_if_owing = [&](std::chrono::microseconds least) {
      const std::chrono::microseconds owed = thread_time() - paid;
      if (owed < least) return;
      paid += owed;
      if (!pause_for(pay(owed), stop)) throw Interrupted();
    };
    SearchResult result = search.run([&](std::uint64_t /*steps*/) { pay_if_owing(slice); });
    pay_if_owing(0us);
    return result;
  }

  std::future<SearchResult> result_;
  std::jthread thread_;
};

}  // namespace node
