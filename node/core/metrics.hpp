#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "node/core/role.hpp"

namespace node {

/// Prometheus's text format: the lines before a metric's values, and a whole metric with one value.
[[nodiscard]] std::string metric_heading(std::string_view name, std::string_view type, std::string_view help);
[[nodiscard]] std::string metric(std::string_view name, std::string_view type, std::string_view help,
                                 std::uint64_t value);

/// The counters and histograms that `/metrics` reports. Thread-safe.
class Metrics {
 public:
  void count(const Outcome& outcome);
  void count_commit(std::uint64_t entries, std::chrono::duration<double> took);

  /// The counters, then the caller's `gauges`, and then the histograms.
  [[nodiscard]] std::string text(const std::string& gauges) const;

 private:
  struct Histogram {
    std::vector<double> bounds;
    std::vector<std::uint64_t> at_most = std::vector<std::uint64_t>(bounds.size());
    std::uint64_t count = 0;
    double sum = 0;

    void observe(double value);
    [[nodiscard]] std::string text(std::string_view name, std::string_view help) const;
  };

  std::atomic<std::uint64_t> accepted_ = 0;
  std::atomic<std::uint64_t> repeated_ = 0;

  mutable std::mutex mutex_;
  std::map<Problem::Cause, std::uint64_t> refused_;
  Histogram commit_seconds_{{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5}};
  Histogram batch_entries_{{1, 4, 16, 64, 256, 1024, 4096}};
};

}  // namespace node
