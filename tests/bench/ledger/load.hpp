#pragma once

// A closed-loop HTTP load generator for loopback. One thread, so that it takes little from what it measures.

#include <chrono>
#include <string>
#include <vector>

namespace bench {

using Clock = std::chrono::steady_clock;
[[nodiscard]] inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Whole requests, which one connection sends in turn.
using Script = std::vector<std::string>;

[[nodiscard]] std::string get_request(const std::string& path);
[[nodiscard]] std::string post_request(const std::string& path, const std::string& json);

struct Timings {
  double seconds = 0;
  /// One for each request, sorted.
  std::vector<double> latencies_ms;

  [[nodiscard]] double rate() const { return static_cast<double>(latencies_ms.size()) / seconds; }
  [[nodiscard]] double percentile_ms(double fraction) const;
};

/// Runs every script to its end, each on its own connection, spread over the ports. Throws on any reply
/// but 200, and after two minutes.
[[nodiscard]] Timings run_load(const std::vector<int>& ports, const std::vector<Script>& scripts);

}  // namespace bench
