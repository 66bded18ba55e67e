#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "ledger/format/entry.hpp"
#include "node/admission/cell_limit.hpp"
#include "node/admission/line.hpp"
#include "node/core/metrics.hpp"

namespace node {

/// Allows one evolve of Infinite in each interval, and limits the cells that each network gives life to. This
/// is not a consensus rule. Thread-safe.
///
/// The node cannot tell who has left the line, so everyone in it is told to ask again at every turn. If those
/// at the front do not come, the request of the first in line who did is held open, and gets the turn when
/// they are too late. So any number who have left cost one wait, and the speed of a link decides nothing.
class Pace {
 public:
  /// How long a turn waits for its owner. The rest of 2 s is left for the commit.
  static constexpr std::chrono::milliseconds turn_timeout{1750};
  /// The owner of a turn is asked back this much earlier than the others, so that usually nothing is held.
  static constexpr std::chrono::milliseconds head_start{250};
  /// How often a held request must be tried again.
  static constexpr std::chrono::milliseconds hold_step{25};

  enum class Verdict { accept, hold };

  /// Zero is no pace.
  Pace(std::chrono::milliseconds interval, Metrics& metrics)
      : interval_(interval), metrics_(metrics), cells_(interval) {}

  [[nodiscard]] bool applies_to(const ledger::Transaction& transaction) const {
    return interval_ > 0ms && ledger::PacedCalls(transaction.calls).any();
  }

  /// Requires `applies_to`, and a transaction that the contract accepts, since `accept` uses up its turn and
  /// its cells. A sender who must wait for a turn joins the line, or keeps their place in it.
  [[nodiscard]] OrProblem<Verdict> admit(const ledger::Transaction& transaction, const IpAddress& address,
                                         Clock::time_point now) {
    const ledger::PacedCalls calls(transaction.calls);
    if (calls.evolves > 1) return refuse_evolve("put one evolve in each transaction", interval_);
    if (!calls.fit_in_one_pace())
      return refuse_cells("this transaction has more, so it can never be accepted; split it", interval_);

    const std::lock_guard lock(mutex_);
    if (calls.cells > 0) {
      const std::optional<Clock::time_point> allowed =
          cells_.ask(address.network(), transaction.sender, calls.cells, now);
      if (!allowed) return fail_with(unavailable("too many addresses are giving life; try again soon"));
      if (*allowed > now) return refuse_cells("wait, then send it again", *allowed - now);
    }
    OrProblem<Verdict> verdict =
        calls.evolves > 0 ? ask_for_turn({address.subscriber(), transaction.sender}, now) : Verdict::accept;
    if (verdict == Verdict::accept && calls.cells > 0) cells_.record(address.network(), calls.cells, now);
    return verdict;
  }

  [[nodiscard]] std::uint64_t interval_ms() const { return in_ms(interval_); }

  /// The time until the next turn, whoever has it.
  [[nodiscard]] std::uint64_t wait_ms(Clock::time_point now) const {
    const std::lock_guard lock(mutex_);
    return in_ms(time_until_turn(0, now));
  }

  [[nodiscard]] Role::LineStatus line_status(Clock::time_point now) const {
    const std::lock_guard lock(mutex_);
    return {line_.length(now), in_ms(time_until_turn(line_.turns_before_newcomer(now), now))};
  }

 private:
  static std::uint64_t in_ms(Clock::duration time) {
    return static_cast<std::uint64_t>(std::chrono::ceil<std::chrono::milliseconds>(time).count());
  }

  OrProblem<Verdict> ask_for_turn(const Line::Player& player, Clock::time_point now) {
    Line::Place unplaced{.joined_at = now};
    Line::Place* const found = line_.join(player, now);
    Line::Place& place = found != nullptr ? *found : unplaced;
    const Line::Ahead ahead = line_.ahead_of(player, now);
    const Clock::time_point timeout = next_turn_ + turn_timeout;

    if (now >= next_turn_ && !ahead.has_held_request && (ahead.turns == 0 || now >= timeout)) {
      metrics_.count_turn(now - place.joined_at);
      line_.serve(player);
      next_turn_ = now + interval_;
      return Verdict::accept;
    }
    const Clock::duration turn_in = time_until_turn(ahead.turns, now);
    const Clock::time_point others_ask_at = next_turn_ + head_start;
    const Clock::duration ask_in = std::min(
        turn_in, now < others_ask_at ? others_ask_at - now
                                     : std::clamp<Clock::duration>(timeout - now, hold_step, head_start));
    const bool is_held = now >= others_ask_at && !ahead.has_held_request;
    place.has_asked = true;
    place.expected_until = now + ask_in + turn_timeout;
    place.held_until = is_held ? now + 4 * hold_step : now;
    if (is_held) return Verdict::hold;

    if (found == nullptr) return refuse_evolve("the line is full, so wait, then send it again", ask_in);
    tl::unexpected<Problem> refusal = refuse_evolve(
        fmt::format("you are in line, and your turn is about {} s away, or less if others leave",
                    (in_ms(turn_in) + 999) / 1000),
        ask_in);
    refusal.value().turn_in_ms = in_ms(turn_in);
    return refusal;
  }

  [[nodiscard]] Clock::duration time_until_turn(std::size_t turns_ahead, Clock::time_point now) const {
    return std::max(next_turn_, now) - now + interval_ * static_cast<Clock::rep>(turns_ahead);
  }

  [[nodiscard]] tl::unexpected<Problem> refuse_evolve(std::string_view advice, Clock::duration wait) const {
    return refuse_for_now("this node evolves Infinite at most once", advice, wait);
  }

  [[nodiscard]] tl::unexpected<Problem> refuse_cells(std::string_view advice, Clock::duration wait) const {
    return refuse_for_now(
        fmt::format("one address may give life to at most {} cells", ledger::PacedCalls::max_cells), advice,
        wait);
  }

  [[nodiscard]] tl::unexpected<Problem> refuse_for_now(std::string_view rule, std::string_view advice,
                                                       Clock::duration wait) const {
    return fail_with(
        {RequestError::rate_limited,
         fmt::format("{} in {} s; {}", rule, std::chrono::duration<double>(interval_).count(), advice),
         in_ms(wait)});
  }

  const std::chrono::milliseconds interval_;
  Metrics& metrics_;
  mutable std::mutex mutex_;
  Clock::time_point next_turn_;
  Line line_;
  CellLimit cells_;
};

}  // namespace node
