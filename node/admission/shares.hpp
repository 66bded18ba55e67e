#pragma once

#include <map>
#include <mutex>

#include "ledger/base/cores.hpp"
#include "node/admission/rate_limiter.hpp"
#include "node/core/address_counts.hpp"
#include "node/core/threads.hpp"

namespace node {

/// Limits what requests use while they run: memory, read slots and CPU time. Each address and each network
/// has a share of them, so that it runs out before the node does. CPU time is charged afterwards, so an
/// address can be in debt. Thread-safe.
class Shares {
  struct Share;

 public:
  explicit Shares(RateLimiter& work_us) : work_us_(work_us) {}

  /// What one request holds. Use it only on the thread that serves the request, whose CPU time it charges.
  class Reservation {
   public:
    struct ReadSlot {
      std::unique_lock<Semaphore> own;
      std::unique_lock<Semaphore> network;
      std::unique_lock<Semaphore> total;
    };

    /// Without a payer, only the node's totals apply.
    Reservation(Shares& shares, const std::optional<IpAddress>& payer);
    ~Reservation();

    /// Limits an address's concurrent requests. Behind a proxy, its connections cannot be counted.
    [[nodiscard]] OrProblem<void> check_request_count() const { return counted_; }
    /// Reserves memory until the request ends.
    [[nodiscard]] OrProblem<void> hold(std::size_t bytes);

    /// Sleeps briefly if the request will be refused for debt. Otherwise refusals alone could keep every core
    /// busy.
    void delay_if_far_over_work_limit() const;
    /// Sleeps until a small debt is paid off, so that an ordinary client is only slowed. Refuses a large
    /// debt.
    [[nodiscard]] OrProblem<void> wait_until_within_work_limit() const;
    /// For the start of a read: waits out any debt, and takes a slot.
    [[nodiscard]] OrProblem<ReadSlot> admit_read();
    [[nodiscard]] ReadSlot acquire_read_slot();
    /// For a reply that has already begun, and so cannot be refused.
    void delay_if_in_debt() const;

    /// Charges the CPU time since the last charge, and the cost of sending these bytes.
    void charge(std::size_t sent_bytes);

   private:
    [[nodiscard]] ReadSlot acquire_own_slots();
    [[nodiscard]] OrProblem<void> require_no_debt() const;

    Shares& shares_;
    std::optional<IpAddress> payer_;
    Share* own_ = nullptr;
    Share* network_ = nullptr;
    OrProblem<void> counted_;
    std::chrono::microseconds charged_{};
    std::optional<ledger::Allowance::Share> own_bytes_;
    std::optional<ledger::Allowance::Share> network_bytes_;
    ledger::Allowance::Share total_bytes_;
  };

 private:
  struct Share {
    explicit Share(std::size_t times)
        : bytes(times * limits::address_buffered_bytes), read_slots(times * limits::address_readers) {}

    /// It is erased when no reservation uses it.
    std::size_t users = 0;
    ledger::Allowance bytes;
    Semaphore read_slots;
  };

  RateLimiter& work_us_;
  ledger::Allowance bytes_{limits::buffered_body_bytes};
  Semaphore read_slots_{limits::readers()};
  std::mutex mutex_;
  AddressCounts requests_{"requests in progress", "wait for some to finish"};
  std::map<IpAddress, Share> by_address_;
  std::map<IpAddress, Share> by_network_;
};

}  // namespace node
