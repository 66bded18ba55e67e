// Finds the cycles of many boards at once. 32x32 boards, the default size, are stepped in parallel lanes.

#include <algorithm>
#include <bit>

#include "client/lab/cycle.hpp"
#include "client/lab/stack.hpp"
#include "contract/base/invariant.hpp"

namespace client::lab {
namespace {

constexpr life::Size lane_size{Stack::side, Stack::side};
constexpr std::size_t lane_count = Stack::lanes;

constexpr LaneSet lane_bit(std::size_t lane) { return 1 << lane; }

template <typename Visitor>
void for_each_lane(LaneSet lanes, Visitor visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::size_t>(std::countr_zero(lanes)));
}

/// Sixteen boards, and what they were a generation ago.
class Lanes {
 public:
  [[nodiscard]] Stack& present() { return stacks_[steps_ % 2]; }
  [[nodiscard]] Stack& past() { return stacks_[(steps_ + 1) % 2]; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

  /// In the result, `overwritten` has the lanes whose board is the same as two generations ago.
  Repeats advance(const life::Rule& rule, const Stack& sought) {
    ++steps_;
    return step_stack(rule, past(), present(), sought);
  }

 private:
  std::array<Stack, 2> stacks_{};
  std::uint64_t steps_ = 0;
};

/// Most boards end with a period of 1 or 2. That is detected as soon as it starts, since each step overwrites
/// the board of two generations ago. Brent's method finds longer periods, and a second pass finds their
/// lifespans.
class OutcomeFinder {
 public:
  OutcomeFinder(std::span<const life::Board> starts, const life::Rule& rule, std::uint64_t limit,
                const StepCallback& on_steps)
      : starts_(starts), rule_(rule), limit_(limit), on_steps_(on_steps) {
    outcomes_.reserve(starts.size());
    for (const life::Board& start : starts) outcomes_.push_back({.board = start});
  }

  std::vector<Outcome> find() && {
    find_periods();
    // Group boards that took a similar time, so that few lanes wait for the slowest.
    std::ranges::sort(known_periods_, {}, &KnownPeriod::found_at);
    for (std::span rest(known_periods_); !rest.empty();
         rest = rest.subspan(std::min(lane_count, rest.size()))) {
      find_lifespans(rest.first(std::min(lane_count, rest.size())));
    }
    return std::move(outcomes_);
  }

 private:
  struct LaneState {
    std::size_t index = 0;
    std::uint64_t began_at_step = 0;
    std::uint64_t snapshot_generation = 0;
    std::uint64_t snapshot_at = 0;
  };
  struct KnownPeriod {
    std::size_t index;
    std::uint64_t period;
    std::uint64_t found_at;
  };

  /// A lane that finishes takes the next board at once.
  void find_periods() {
    std::size_t next = 0;
    for (LaneSet busy = 0; busy != 0 || next < starts_.size();) {
      for_each_lane(~busy, [&](std::size_t lane) {
        if (next == starts_.size()) return;
        begin(lane, next++);
        busy |= lane_bit(lane);
      });
      std::uint64_t due = ~std::uint64_t{0};
      for_each_lane(busy, [&](std::size_t lane) {
        due = std::min(due, states_[lane].began_at_step + states_[lane].snapshot_at);
      });

      Repeats repeats;
      while (((repeats.overwritten | repeats.sought) & busy) == 0 && current_.steps() < due) {
        repeats = advance(current_, snapshots_);
      }
      const LaneSet to_review =
          current_.steps() == due ? busy : busy & (repeats.overwritten | repeats.sought);
      for_each_lane(to_review, [&](std::size_t lane) {
        if (review(lane, repeats)) busy &= ~lane_bit(lane);
      });
    }
  }

  /// The start is also stored as the previous generation, so that the first step detects a still life.
  void begin(std::size_t lane, std::size_t index) {
    current_.present().put(lane, starts_[index]);
    for (Stack* stack : {&current_.past(), &snapshots_}) stack->copy(lane, current_.present());
    states_[lane] = {
        .index = index, .began_at_step = current_.steps(), .snapshot_at = next_snapshot_at(0, limit_)};
  }

  /// Returns whether the lane is done with its board.
  bool review(std::size_t lane, Repeats repeats) {
    LaneState& state = states_[lane];
    Outcome& outcome = outcomes_[state.index];
    const std::uint64_t generation = current_.steps() - state.began_at_step;
    if (generation == limit_) current_.present().take(lane, outcome.board);

    if ((repeats.overwritten & lane_bit(lane)) != 0) {
      const Cycle cycle{std::max<std::uint64_t>(generation, 2) - 2,
                        (current_.present().matches(current_.past()) & lane_bit(lane)) != 0 ? 1U : 2U};
      if (cycle.lifespan + cycle.period > limit_) return true;
      outcome.cycle = cycle;
      current_.present().take(lane, outcome.board);
      return true;
    }
    if ((repeats.sought & lane_bit(lane)) != 0) {
      known_periods_.push_back({state.index, generation - state.snapshot_generation, generation});
      return true;
    }
    if (generation == state.snapshot_at) {
      snapshots_.copy(lane, current_.present());
      state.snapshot_generation = generation;
      state.snapshot_at = next_snapshot_at(generation, limit_);
    }
    return generation == 2 * limit_;
  }

  /// Two copies a period apart first agree where the cycle starts.
  void find_lifespans(std::span<const KnownPeriod> group) {
    Lanes ahead;
    Lanes behind;
    // A copy with a longer period starts earlier, so that all are one period ahead at the same step.
    const std::uint64_t longest = std::ranges::max(group, {}, &KnownPeriod::period).period;
    while (ahead.steps() < longest) {
      for (std::size_t lane = 0; lane < group.size(); ++lane) {
        if (ahead.steps() + group[lane].period == longest)
          ahead.present().put(lane, starts_[group[lane].index]);
      }
      advance(ahead, snapshots_);
    }

    for (std::size_t lane = 0; lane < group.size(); ++lane)
      behind.present().put(lane, starts_[group[lane].index]);
    LaneSet met = ahead.present().matches(behind.present());
    for (LaneSet apart = (1 << group.size()) - 1; apart != 0 && behind.steps() < limit_;) {
      for_each_lane(met & apart, [&](std::size_t lane) {
        if (behind.steps() + group[lane].period > limit_) return;
        Outcome& outcome = outcomes_[group[lane].index];
        outcome.cycle = {behind.steps(), group[lane].period};
        behind.present().take(lane, outcome.board);
      });
      apart &= ~met;
      advance(ahead, snapshots_);
      met = advance(behind, ahead.present()).sought;
    }
  }

  Repeats advance(Lanes& lanes, const Stack& sought) {
    constexpr std::uint64_t steps_per_call = 1 << 16;
    steps_ += lane_count;
    if (steps_ % steps_per_call == 0 && on_steps_) on_steps_(steps_);
    return lanes.advance(rule_, sought);
  }

  Lanes current_;
  Stack snapshots_{};
  std::array<LaneState, lane_count> states_{};

  std::span<const life::Board> starts_;
  life::Rule rule_;
  std::uint64_t limit_;
  const StepCallback& on_steps_;
  std::uint64_t steps_ = 0;
  std::vector<KnownPeriod> known_periods_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

std::vector<Outcome> find_outcomes(std::span<const life::Board> starts, const life::Rule& rule,
                                   std::uint64_t limit, const StepCallback& on_steps) {
  contract::invariant(limit >= 1 && limit <= max_step_limit, "the step limit is in range");
  if (std::ranges::all_of(starts, [](const life::Board& start) { return start.size() == lane_size; })) {
    return OutcomeFinder(starts, rule, limit, on_steps).find();
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(starts.size());
  for (const life::Board& start : starts) {
    Fate fate = find_fate(start, rule, limit, on_steps);
    outcomes.push_back({fate.cycle, std::move(fate.board)});
  }
  return outcomes;
}

}  // namespace client::lab
