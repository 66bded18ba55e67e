#pragma once

#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace bench {

/// Figures by name, each measured in one or more rounds.
class Report {
 public:
  /// One round of a figure, perhaps with a yardstick that was measured beside it.
  void add(const std::string& name, double value, const std::string& yardstick = {},
           double yardstick_value = 1);

  /// A Markdown table. A figure with a yardstick is ranked by its share, and all of a row but the range is
  /// from one round, so that it divides out.
  void print(const std::string& title) const;

 private:
  struct Round {
    double value;
    double yardstick;
    [[nodiscard]] double share() const { return value / yardstick; }
  };
  struct Figure {
    std::string name;
    std::string yardstick;
    /// From the least share to the greatest.
    std::vector<Round> rounds;
  };

  std::vector<Figure> figures_;
};

/// The parts of the benchmark.
void measure_writes(std::size_t rounds, const support::Launch& release_1);
void measure_replays(std::size_t rounds, const support::Launch& release_1);
void measure_reads(std::size_t rounds);
void measure_slow_disk(std::size_t rounds);
void measure_cluster(std::size_t rounds, const support::Launch& release_1);
void measure_contest(std::size_t rounds);
void measure_abuse(std::size_t rounds);
void measure_growth(std::size_t rounds, std::size_t transactions);
void measure_seals(std::size_t rounds, std::size_t transactions);
void measure_long_replays(std::size_t transactions);

}  // namespace bench
