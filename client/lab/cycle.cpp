#include "client/lab/cycle.hpp"

#include "client/lab/evolution.hpp"
#include "contract/base/invariant.hpp"

namespace client::lab {
namespace {

class FateFinder {
 public:
  FateFinder(const life::Board& start, const life::Rule& rule, std::uint64_t limit, const Pulse& pulse)
      : start_(start),
        rule_(rule),
        limit_(limit),
        pulse_(pulse),
        steps_per_pulse_(1 + (std::uint64_t{1} << 16) / start.words().size()),
        fate_{.board = start, .peak_population = start.population()} {}

  Fate find() && {
    if (const auto period = find_long_period()) find_lifespan(*period);
    return std::move(fate_);
  }

 private:
  /// Also finds the peak, and the board at the limit if it gets that far. Most boards end with a period of 1
  /// or 2, which shows the moment it starts, and so needs no second pass.
  std::optional<std::uint64_t> find_long_period() {
    Evolution kept(start_, rule_);
    std::array latest{kept, kept, kept};
    std::uint64_t milestone = next_milestone(0, limit_);
    for (std::uint64_t generation = 1; generation <= 2 * limit_; ++generation) {
      Evolution& hare = latest[generation % 3];
      const Evolution& one_ago = latest[(generation + 2) % 3];
      const Evolution& two_ago = latest[(generation + 1) % 3];
      hare.follow(one_ago);
      count_step();
      if (generation <= limit_) note_population(hare);
      if (generation == limit_) fate_.board = hare.board();
      if (hare.has_same_cells(two_ago)) {
        end_in({two_ago.generation(), hare.has_same_cells(one_ago) ? 1U : 2U}, two_ago);
        break;
      }
      if (hare.has_same_cells(kept)) return generation - kept.generation();
      if (generation < milestone) continue;
      kept = hare;
      milestone = next_milestone(milestone, limit_);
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
    end_in({behind.generation(), period}, behind);
  }

  void end_in(const Cycle& cycle, const Evolution& first) {
    if (cycle.lifespan + cycle.period > limit_) return;
    fate_.cycle = cycle;
    fate_.board = first.board();
  }

  void note_population(const Evolution& evolution) {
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
    if (++steps_ % steps_per_pulse_ == 0 && pulse_) pulse_(steps_);
  }

  const life::Board& start_;
  life::Rule rule_;
  std::uint64_t limit_;
  const Pulse& pulse_;
  std::uint64_t steps_per_pulse_;
  std::uint64_t steps_ = 0;
  Fate fate_;
};

}  // namespace

Fate find_fate(const life::Board& start, const life::Rule& rule, std::uint64_t limit, const Pulse& pulse) {
  contract::invariant(limit >= 1 && limit <= max_step_limit, "the step limit is in range");
  return FateFinder(start, rule, limit, pulse).find();
}

}  // namespace client::lab
