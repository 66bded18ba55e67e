#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <optional>
#include <vector>

#include "ledger/base/cores.hpp"

namespace ledger {

/// Consecutive entries whose times are more than two minutes before that of an earlier entry.
struct TimeReversal {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  /// The index of that earlier entry.
  std::uint64_t after = 0;
  /// The largest step back in time among them.
  std::uint64_t back_ms = 0;
};

/// Finds entries whose time goes backwards. They are legal, and can come from a corrected clock. But they can
/// also come from an operator who logs a move after it has expired.
class TimeCheck {
 public:
  explicit TimeCheck(Notice notice) : notice_(std::move(notice)) {}

  /// Call this in log order. An entry that was already added is ignored.
  void add(std::uint64_t index, std::uint64_t time_ms) {
    if (index <= previous_.index) return;
    const Stamp later = std::ranges::max(previous_, latest_, {}, &Stamp::time_ms);
    if (time_ms + clock_tolerance_ms >= later.time_ms) {
      flush();
    } else {
      if (!current_) current_ = {.first = index, .after = later.index};
      current_->last = index;
      current_->back_ms = std::max(current_->back_ms, later.time_ms - time_ms);
    }
    restore(index, time_ms);
  }

  /// Records an entry's time without checking it, because an earlier run already did.
  void restore(std::uint64_t index, std::uint64_t time_ms) {
    previous_ = {index, time_ms};
    // Ignore a time in the future, which would make every later entry look like a reversal.
    const bool is_past =
        time_ms <= 1000 * static_cast<std::uint64_t>(std::time(nullptr)) + clock_tolerance_ms;
    if (is_past && time_ms > latest_.time_ms) latest_ = previous_;
  }

  /// Reports the reversal that is in progress, if any.
  void flush() {
    if (!current_) return;
    const auto [first, last, after, back_ms] = *current_;
    const std::string which = first == last ? fmt::format("entry {}, by", first)
                                            : fmt::format("entries {} to {}, by up to", first, last);
    notice_(fmt::format(
        "The time runs back at {} {} s from that of entry {}. That breaks no rule, but a move can "
        "be logged after its expiry in this way.",
        which, back_ms / 1000, after));
    if (found_.size() < max_reversals) found_.push_back(*current_);
    current_.reset();
  }

  [[nodiscard]] bool is_empty() const { return previous_.index == 0; }
  /// The first 1,000 reversals. Later ones are reported only as notices.
  [[nodiscard]] const std::vector<TimeReversal>& found() const { return found_; }

 private:
  static constexpr std::uint64_t clock_tolerance_ms = 120'000;
  static constexpr std::size_t max_reversals = 1000;

  struct Stamp {
    std::uint64_t index = 0;
    std::uint64_t time_ms = 0;
  };

  Notice notice_;
  Stamp previous_;
  /// The highest time so far. Comparing only with the previous entry would miss many small steps back.
  Stamp latest_;
  std::optional<TimeReversal> current_;
  std::vector<TimeReversal> found_;
};

}  // namespace ledger
