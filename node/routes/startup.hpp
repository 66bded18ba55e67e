#pragma once

#include <atomic>
#include <string>

#include "node/core/waiting.hpp"
#include "node/http/message.hpp"

namespace node {

/// Answers for a node that listens but has no ledger yet. Thread-safe.
class Startup {
 public:
  /// `alive` is a replica that has not stopped, which the protocol counts as healthy.
  enum class Health { alive, troubled };

  explicit Startup(std::stop_token stop) : stop_(std::move(stop)) {}

  [[nodiscard]] const std::stop_token& stop() const { return stop_; }

  /// Tells clients why the node is not ready. Throws `Interrupted` once it is stopping.
  void report(Health health, const std::string& reason);
  /// Like `report`, but also logs the reason if it is new, and sleeps before the caller's next try.
  void wait(Health health, const std::string& reason);
  void finish();

  /// Most starts are short, so an early request waits a moment. Returns whether the start has finished.
  [[nodiscard]] bool wait_until_finished();
  [[nodiscard]] Response answer(const Request& request) const;

 private:
  std::stop_token stop_;
  std::atomic<bool> finished_ = false;
  Clock::time_point expected_ = Clock::now() + 2s;
  std::string logged_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Health health_ = Health::troubled;
  std::string reason_ = "the node is starting";
};

}  // namespace node
