#include "client/lab/endings.hpp"

#include <algorithm>
#include <bit>

#include "client/lab/stack.hpp"
#include "contract/base/invariant.hpp"

namespace client::lab {
namespace {

constexpr life::Size lane_size{Stack::side, Stack::side};
constexpr std::size_t lane_count = Stack::lanes;

constexpr LaneSet only(std::size_t lane) { return 1 << lane; }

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

  /// `overwritten` then names the boards that are as they were two generations ago.
  Repeats advance(const life::Rule& rule, const Stack& sought) {
    ++steps_;
    return step_stack(rule, past(), present(), sought);
  }

 private:
  std::array<Stack, 2> stacks_{};
  std::uint64_t steps_ = 0;
};

/// Most boards end with a period of 1 or 2, which shows the moment it starts, since each step overwrites the
/// board of two generations ago. Brent's method catches the longer periods, and a second pass dates them.
class EndingFinder {
 public:
  EndingFinder(std::span<const life::Board> starts, const life::Rule& rule, std::uint64_t limit,
               const Pulse& pulse)
      : starts_(starts), rule_(rule), limit_(limit), pulse_(pulse) {
    endings_.reserve(starts.size());
    for (const life::Board& start : starts) endings_.push_back({.board = start});
  }

  std::vector<Ending> find() && {
    find_periods();
    // Boards that took about as long go together, so that few lanes wait for the slowest.
    std::ranges::sort(undated_, {}, &Undated::found_at);
    for (std::span rest(undated_); !rest.empty(); rest = rest.subspan(std::min(lane_count, rest.size()))) {
      find_lifespans(rest.first(std::min(lane_count, rest.size())));
    }
    return std::move(endings_);
  }

 private:
  struct Runner {
    std::size_t index = 0;
    std::uint64_t began_at_step = 0;
    std::uint64_t kept_generation = 0;
    std::uint64_t milestone = 0;
  };
  struct Undated {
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
        busy |= only(lane);
      });
      std::uint64_t due = ~std::uint64_t{0};
      for_each_lane(busy, [&](std::size_t lane) {
        due = std::min(due, runners_[lane].began_at_step + runners_[lane].milestone);
      });

      Repeats repeats;
      while (((repeats.overwritten | repeats.sought) & busy) == 0 && hares_.steps() < due) {
        repeats = advance(hares_, kept_);
      }
      const LaneSet eventful = hares_.steps() == due ? busy : busy & (repeats.overwritten | repeats.sought);
      for_each_lane(eventful, [&](std::size_t lane) {
        if (review(lane, repeats)) busy &= ~only(lane);
      });
    }
  }

  /// With the start as its own past too, a still life is caught in the first step like any other repeat.
  void begin(std::size_t lane, std::size_t index) {
    hares_.present().put(lane, starts_[index]);
    for (Stack* stack : {&hares_.past(), &kept_}) stack->copy(lane, hares_.present());
    runners_[lane] = {
        .index = index, .began_at_step = hares_.steps(), .milestone = next_milestone(0, limit_)};
  }

  /// Returns whether the lane is done with its board.
  bool review(std::size_t lane, Repeats repeats) {
    Runner& runner = runners_[lane];
    Ending& ending = endings_[runner.index];
    const std::uint64_t generation = hares_.steps() - runner.began_at_step;
    if (generation == limit_) hares_.present().take(lane, ending.board);

    if ((repeats.overwritten & only(lane)) != 0) {
      const Cycle cycle{std::max<std::uint64_t>(generation, 2) - 2,
                        (hares_.present().matches(hares_.past()) & only(lane)) != 0 ? 1U : 2U};
      if (cycle.lifespan + cycle.period > limit_) return true;
      ending.cycle = cycle;
      hares_.present().take(lane, ending.board);
      return true;
    }
    if ((repeats.sought & only(lane)) != 0) {
      undated_.push_back({runner.index, generation - runner.kept_generation, generation});
      return true;
    }
    if (generation == runner.milestone) {
      kept_.copy(lane, hares_.present());
      runner.kept_generation = generation;
      runner.milestone = next_milestone(generation, limit_);
    }
    return generation == 2 * limit_;
  }

  /// Two copies a period apart first agree where the cycle starts.
  void find_lifespans(std::span<const Undated> group) {
    Lanes ahead;
    Lanes behind;
    // A copy with a longer period sets out earlier, so that all have their lead at the same step.
    const std::uint64_t longest = std::ranges::max(group, {}, &Undated::period).period;
    while (ahead.steps() < longest) {
      for (std::size_t lane = 0; lane < group.size(); ++lane) {
        if (ahead.steps() + group[lane].period == longest)
          ahead.present().put(lane, starts_[group[lane].index]);
      }
      advance(ahead, kept_);
    }

    for (std::size_t lane = 0; lane < group.size(); ++lane)
      behind.present().put(lane, starts_[group[lane].index]);
    LaneSet met = ahead.present().matches(behind.present());
    for (LaneSet apart = (1 << group.size()) - 1; apart != 0 && behind.steps() < limit_;) {
      for_each_lane(met & apart, [&](std::size_t lane) {
        if (behind.steps() + group[lane].period > limit_) return;
        Ending& ending = endings_[group[lane].index];
        ending.cycle = {behind.steps(), group[lane].period};
        behind.present().take(lane, ending.board);
      });
      apart &= ~met;
      advance(ahead, kept_);
      met = advance(behind, ahead.present()).sought;
    }
  }

  Repeats advance(Lanes& lanes, const Stack& sought) {
    constexpr std::uint64_t steps_per_pulse = 1 << 16;
    steps_ += lane_count;
    if (steps_ % steps_per_pulse == 0 && pulse_) pulse_(steps_);
    return lanes.advance(rule_, sought);
  }

  Lanes hares_;
  Stack kept_{};
  std::array<Runner, lane_count> runners_{};

  std::span<const life::Board> starts_;
  life::Rule rule_;
  std::uint64_t limit_;
  const Pulse& pulse_;
  std::uint64_t steps_ = 0;
  std::vector<Undated> undated_;
  std::vector<Ending> endings_;
};

}  // namespace

std::vector<Ending> find_endings(std::span<const life::Board> starts, const life::Rule& rule,
                                 std::uint64_t limit, const Pulse& pulse) {
  contract::invariant(limit >= 1 && limit <= max_step_limit, "the step limit is in range");
  if (std::ranges::all_of(starts, [](const life::Board& start) { return start.size() == lane_size; })) {
    return EndingFinder(starts, rule, limit, pulse).find();
  }
  std::vector<Ending> endings;
  endings.reserve(starts.size());
  for (const life::Board& start : starts) {
    Fate fate = find_fate(start, rule, limit, pulse);
    endings.push_back({fate.cycle, std::move(fate.board)});
  }
  return endings;
}

}  // namespace client::lab
