#include "node/admission/shares.hpp"

#include <fmt/core.h>

#include <thread>
#include "node/core/threads.hpp"

namespace node {
namespace {

std::chrono::milliseconds wait_asked_by(const OrProblem<void>& verdict) {
  return std::chrono::milliseconds(verdict ? 0 : verdict.error().retry_after_ms.value_or(0));
}

bool is_deep_debt(const OrProblem<void>& verdict) {
  return wait_asked_by(verdict) > std::chrono::milliseconds(limits::work_wait_ms);
}

}  // namespace

Shares::Reservation::Reservation(Shares& shares, const std::optional<IpAddress>& payer)
    : shares_(shares), payer_(payer), total_bytes_(shares.bytes_) {
  if (!payer_) return;
  charged_ = thread_time();
  const std::lock_guard lock(shares_.mutex_);
  share_ = &shares_.by_address_[*payer_];
  within_request_limit_ = ++share_->requests <= limits::address_connections;
  own_bytes_.emplace(share_->bytes);
}

Shares::Reservation::~Reservation() {
  if (!payer_) return;
  charge(0);
  own_bytes_.reset();
  const std::lock_guard lock(shares_.mutex_);
  if (--share_->requests == 0) shares_.by_address_.erase(*payer_);
}

OrProblem<void> Shares::Reservation::check_request_count() const {
  if (within_request_limit_) return {};
  return fail_with({RequestError::rate_limited,
                    fmt::format("one address may have {} requests in progress; wait for some to finish",
                                limits::address_connections)});
}

OrProblem<void> Shares::Reservation::hold(std::size_t bytes) {
  if (own_bytes_ && !own_bytes_->take(bytes)) {
    return fail_with(
        {RequestError::rate_limited,
         fmt::format("one address may have {} MiB of bodies and replies in progress; wait for some to finish",
                     limits::address_buffered_bytes / limits::mib)});
  }
  if (total_bytes_.take(bytes)) return {};
  return fail_with(unavailable("the node's buffers are full; try again soon"));
}

void Shares::Reservation::delay_if_far_over_work_limit() const {
  if (is_deep_debt(require_no_debt()))
    std::this_thread::sleep_for(std::chrono::milliseconds(limits::debtor_delay_ms));
}

OrProblem<void> Shares::Reservation::wait_until_within_work_limit() const {
  OrProblem<void> balance = require_no_debt();
  if (is_deep_debt(balance)) return balance;
  std::this_thread::sleep_for(wait_asked_by(balance));
  return {};
}

// Check the debt while holding the address's own slot, when its earlier reads have been charged.
OrProblem<Shares::Reservation::ReadSlot> Shares::Reservation::admit_read() {
  std::unique_lock own = acquire_own_slot();
  return wait_until_within_work_limit().map(
      [&] { return ReadSlot{std::move(own), std::unique_lock(shares_.read_slots_)}; });
}

Shares::Reservation::ReadSlot Shares::Reservation::acquire_read_slot() {
  return {acquire_own_slot(), std::unique_lock(shares_.read_slots_)};
}

void Shares::Reservation::delay_if_in_debt() const {
  std::this_thread::sleep_for(std::min<std::chrono::milliseconds>(wait_asked_by(require_no_debt()), 1s));
}

void Shares::Reservation::charge(std::size_t sent_bytes) {
  if (!payer_) return;
  const std::chrono::microseconds used = thread_time();
  const auto worked_us = static_cast<std::uint64_t>((used - std::exchange(charged_, used)).count());
  shares_.work_us_.debit(*payer_, worked_us + 1000 * sent_bytes / limits::sent_bytes_per_work_ms,
                         Clock::now());
}

std::unique_lock<Semaphore> Shares::Reservation::acquire_own_slot() {
  return share_ != nullptr ? std::unique_lock(share_->read_slots) : std::unique_lock<Semaphore>();
}

OrProblem<void> Shares::Reservation::require_no_debt() const {
  return payer_ ? shares_.work_us_.require_no_debt(*payer_, Clock::now()) : OrProblem<void>();
}

}  // namespace node
