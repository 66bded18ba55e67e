#include "client/lab/cycle.hpp"

#include "client/lab/evolution.hpp"
#include "contract/base/invariant.hpp"

namespace client::lab {
namespace {

class FateFinder {
 public:
  FateFinder(const life::Board& start, const life::Rule& rule, std::uint64_t limit,
             const StepCallback& on_steps)
      : start_(start),
        rule_(rule),
        limit_(limit),
        on_steps_(on_steps),
        steps_per_call_(1 + (std::uint64_t{1} << 16) / start.words().size()),
        fate_{.board = start, .peak_population = start.population()} {}

  Fate find() && {
    if (const auto period = find_long_period()) find_lifespan(*period);
    return std::move(fate_);
  }

 private:
  /// Returns the period if it is longer than 2. Most boards end with a period of 1 or 2, which this detects
  /// as soon as it starts and records directly. It also records the peak, and the board at the limit.
  std::optional<std::uint64_t> find_long_period() {
    Evolution snapshot(start_, rule_);
    std::array latest{snapshot, snapshot, snapshot};
    std::uint64_t snapshot_at = next_snapshot_at(0, limit_);
    for (std::uint64_t generation = 1; generation <= 2 * limit_; ++generation) {
      Evolution& current = latest[generation % 3];
      const Evolution& one_ago = latest[(generation + 2) % 3];
      const Evolution& two_ago = latest[(generation + 1) % 3];
      current.follow(one_ago);
      count_step();
      if (generation <= limit_) record_peak(current);
      if (generation == limit_) fate_.board = current.board();
      if (current.has_same_cells(two_ago)) {
        record_cycle({two_ago.generation(), current.has_same_cells(one_ago) ? 1U : 2U}, two_ago);
        break;
      }
      if (current.has_same_cells(snapshot)) return generation - snapshot.generation();
      if (generation < snapshot_at) continue;
      snapshot = current;
      snapshot_at = next_snapshot_at(snapshot_at, limit_);
    }
    return std::nullopt;
  }

  /// Two copies a period apart first agree where the cycle starts.
  void find_lifespan(std::uint64_t period) {
    Evolution behind(start_, rule_);
    Evolution ahead = behind;
    while (ahead.generation() < period) advance(ahead);
    while (!ahead.has_same_cells(behind)) {
      if (ahead.generation() == limit_) return;
      advance(ahead);
      advance(behind);
    }
    record_cycle({behind.generation(), period}, behind);
  }

  void record_cycle(const Cycle& cycle, const Evolution& first) {
    if (cycle.lifespan + cycle.period > limit_) return;
    fate_.cycle = cycle;
    fate_.board = first.board();
  }

  void record_peak(const Evolution& evolution) {
    const std::uint64_t population = evolution.population();
    if (population <= fate_.peak_population) return;
    fate_.peak_population = population;
    fate_.peak_generation = evolution.generation();
  }

  void advance(Evolution& evolution) {
    evolution.advance();
    count_step();
  }

  void count_step() {
    if (++steps_ % steps_per_call_ == 0 && on_steps_) on_steps_(steps_);
  }

  const life::Board& start_;
  life::Rule rule_;
  std::uint64_t limit_;
  const StepCallback& on_steps_;
  std::uint64_t steps_per_call_;
  std::uint64_t steps_ = 0;
  Fate fate_;
};

}  // namespace

Fate find_fate(const life::Board& start, const life::Rule& rule, std::uint64_t limit,
               const StepCallback& on_steps) {
  contract::invariant(limit >= 1 && limit <= max_step_limit, "the step limit is in range");
  return FateFinder(start, rule, limit, on_steps).find();
}

}  // namespace client::lab
