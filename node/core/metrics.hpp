#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "node/core/role.hpp"

namespace node {

/// What `/metrics` reports. Thread-safe.
class Metrics {
 public:
  struct Cosigner {
    std::string name;
    bool up = true;
    /// The size of the log that it last signed for this node.
    std::uint64_t size = 0;
  };

  struct Gauges {
    Role::Status role;
    std::uint64_t entries = 0;
    std::uint64_t viewers = 0;
    std::uint64_t connections = 0;
    std::uint64_t disk_free_bytes = 0;
    std::uint64_t disk_reserve_bytes = 0;
    bool disk_low = false;
    std::uint64_t sealed = 0;
    std::uint64_t seal_age_seconds = 0;
    std::vector<Cosigner> cosigners;
  };

  void count(const Outcome& outcome);
  void count_commit(std::uint64_t entries, std::chrono::duration<double> took);

  /// Prometheus's text format.
  [[nodiscard]] std::string text(const Gauges& gauges) const;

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
