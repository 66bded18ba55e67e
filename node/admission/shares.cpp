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
  counted_ = shares_.requests_.add(*payer_);
  own_ = &shares_.by_address_.try_emplace(*payer_, 1).first->second;
  network_ = &shares_.by_network_.try_emplace(payer_->network(), limits::network_shares).first->second;
  ++own_->users;
  ++network_->users;
  own_bytes_.emplace(own_->bytes);
  network_bytes_.emplace(network_->bytes);
}

Shares::Reservation::~Reservation() {
  if (!payer_) return;
  charge(0);
  own_bytes_.reset();
  network_bytes_.reset();
  const std::lock_guard lock(shares_.mutex_);
  if (counted_) shares_.requests_.remove(*payer_);
  if (--own_->users == 0) shares_.by_address_.erase(*payer_);
  if (--network_->users == 0) shares_.by_network_.erase(payer_->network());
}

OrProblem<void> Shares::Reservation::hold(std::size_t bytes) {
  const auto refuse_more = [](std::string_view who, std::size_t times) {
    return fail_with(
        {RequestError::rate_limited,
         fmt::format("one {} may have {} MiB of bodies and replies in progress; wait for some to finish", who,
                     times * limits::address_buffered_bytes / limits::mib)});
  };
  if (own_bytes_ && !own_bytes_->take(bytes)) return refuse_more("address", 1);
  if (network_bytes_ && !network_bytes_->take(bytes)) return refuse_more("IPv6 /48", limits::network_shares);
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

// Check the debt while holding the slots of the address and its network, when their earlier reads have been
// charged.
OrProblem<Shares::Reservation::ReadSlot> Shares::Reservation::admit_read() {
  ReadSlot slot = acquire_own_slots();
  return wait_until_within_work_limit().map([&] {
    slot.total = std::unique_lock(shares_.read_slots_);
    return std::move(slot);
  });
}

Shares::Reservation::ReadSlot Shares::Reservation::acquire_read_slot() {
  ReadSlot slot = acquire_own_slots();
  slot.total = std::unique_lock(shares_.read_slots_);
  return slot;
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

Shares::Reservation::ReadSlot Shares::Reservation::acquire_own_slots() {
  if (!payer_) return {};
  return {.own = std::unique_lock(own_->read_slots), .network = std::unique_lock(network_->read_slots)};
}

OrProblem<void> Shares::Reservation::require_no_debt() const {
  return payer_ ? shares_.work_us_.require_no_debt(*payer_, Clock::now()) : OrProblem<void>();
}

}  // namespace node
