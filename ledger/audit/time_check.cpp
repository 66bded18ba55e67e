#include "ledger/audit/time_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

namespace ledger {
namespace {

constexpr std::uint64_t clock_tolerance_ms = 120'000;
constexpr std::size_t max_reversals = 1000;

}  // namespace

void TimeCheck::add(std::uint64_t index, std::uint64_t time_ms) {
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

void TimeCheck::restore(std::uint64_t index, std::uint64_t time_ms) {
  previous_ = {index, time_ms};
  // Ignore a time in the future. It is clearly wrong, and would make every later entry look like a reversal.
  const bool is_past = time_ms <= 1000 * static_cast<std::uint64_t>(std::time(nullptr)) + clock_tolerance_ms;
  if (is_past && time_ms > latest_.time_ms) latest_ = previous_;
}

void TimeCheck::flush() {
  if (!current_) return;
  const auto [first, last, after, back_ms] = *current_;
  const std::string which = first == last ? fmt::format("entry {}, by", first)
                                          : fmt::format("entries {} to {}, by up to", first, last);
  notice_(
      fmt::format("The time runs back at {} {} s from that of entry {}. That breaks no rule, but a move can "
                  "be logged after its expiry in this way.",
                  which, back_ms / 1000, after));
  if (found_.size() < max_reversals) found_.push_back(*current_);
  current_.reset();
}

}  // namespace ledger
