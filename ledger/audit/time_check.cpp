#include "ledger/audit/time_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

namespace ledger {
namespace {

constexpr std::uint64_t clock_slack_ms = 120'000;
constexpr std::size_t most_reversals_kept = 1000;

}  // namespace

void TimeCheck::add(std::uint64_t index, std::uint64_t time_ms) {
  if (index <= previous_.index) return;
  const Stamp later = std::ranges::max(previous_, latest_, {}, &Stamp::time_ms);
  if (time_ms + clock_slack_ms >= later.time_ms) {
    flush();
  } else {
    if (!open_) open_ = {.first = index, .after = later.index};
    open_->last = index;
    open_->back_ms = std::max(open_->back_ms, later.time_ms - time_ms);
  }
  recall(index, time_ms);
}

void TimeCheck::recall(std::uint64_t index, std::uint64_t time_ms) {
  previous_ = {index, time_ms};
  // Ignore a time in the future. It is clearly wrong, and would make every later entry look like a reversal.
  const bool has_come = time_ms <= 1000 * static_cast<std::uint64_t>(std::time(nullptr)) + clock_slack_ms;
  if (has_come && time_ms > latest_.time_ms) latest_ = previous_;
}

void TimeCheck::flush() {
  if (!open_) return;
  const auto [first, last, after, back_ms] = *open_;
  const std::string which = first == last ? fmt::format("entry {}, by", first)
                                          : fmt::format("entries {} to {}, by up to", first, last);
  notice_(
      fmt::format("The time runs back at {} {} s from that of entry {}. That breaks no rule, but a move can "
                  "be logged after its expiry in this way.",
                  which, back_ms / 1000, after));
  if (found_.size() < most_reversals_kept) found_.push_back(*open_);
  open_.reset();
}

}  // namespace ledger
