#pragma once

#include <string>
#include <utility>
#include <vector>

namespace bench {

/// Figures by name, each measured in one or more rounds.
class Report {
 public:
  void add(const std::string& name, double value);
  /// A figure, and its share of the yardstick measured beside it.
  void add(const std::string& name, double value, const std::string& yardstick, double yardstick_value);

  /// A Markdown table of each figure's median, least and greatest.
  void print(const std::string& title) const;

 private:
  std::vector<std::pair<std::string, std::vector<double>>> figures_;
};

/// The parts of the benchmark.
void measure_writes(std::size_t rounds);
void measure_reads(std::size_t rounds);
void measure_slow_disk(std::size_t rounds);
void measure_cluster(std::size_t rounds);
void measure_growth(std::size_t rounds, std::size_t transactions);

}  // namespace bench
