#pragma once

#include <map>
#include <mutex>

#include "ledger/base/allowance.hpp"
#include "node/policy/rate_limiter.hpp"
#include "node/policy/semaphore.hpp"

namespace node {

/// What requests hold while they are under way: memory, and turns to read. Each address has a share of both,
/// so it runs out before the node does. Thread-safe.
class Shares {
  struct AddressShare;

 public:
  explicit Shares(RateLimiter& work_us) : work_us_(work_us) {}

  /// One request's part, for the thread that serves it. That thread's time is the payer's work.
  class Reservation {
   public:
    struct ReadSlot {
      std::unique_lock<Semaphore> own;
      std::unique_lock<Semaphore> total;
    };

    /// Without a payer, only the node's totals apply.
    Reservation(Shares& shares, const std::optional<IpAddress>& payer);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    /// A proxy's connections are not counted, so its clients' requests are.
    [[nodiscard]] Answer<void> check_request_count() const;
    /// Until the request ends.
    [[nodiscard]] Answer<void> hold(std::size_t bytes);

    /// Rests a moment if the debt is too great to wait out. Else refusals alone could keep every core busy.
    void delay_if_deep_in_debt() const;
    /// A small debt is waited out, so that a client who asks for ordinary things in turn is only slowed.
    [[nodiscard]] Answer<void> wait_out_debt() const;
    /// With credit, for a read that is yet to begin.
    [[nodiscard]] Answer<ReadSlot> admit_read();
    [[nodiscard]] ReadSlot acquire_read_slot();
    /// For a reply that cannot be refused any more: rests a while, if the payer is in debt.
    void delay_if_in_debt() const;

    /// The work since the last charge, and that of sending so much.
    void charge(std::size_t sent_bytes);

   private:
    [[nodiscard]] std::unique_lock<Semaphore> acquire_own_slot();
    [[nodiscard]] Answer<void> require_no_debt() const;

    Shares& shares_;
    std::optional<IpAddress> payer_;
    AddressShare* share_ = nullptr;
    bool within_request_limit_ = true;
    std::chrono::microseconds charged_{};
    std::optional<ledger::Allowance::Share> own_bytes_;
    ledger::Allowance::Share total_bytes_;
  };

 private:
  struct AddressShare {
    std::size_t requests = 0;
    ledger::Allowance bytes{limits::address_buffered_bytes};
    Semaphore read_slots{limits::address_readers};
  };

  RateLimiter& work_us_;
  ledger::Allowance bytes_{limits::buffered_body_bytes};
  Semaphore read_slots_{limits::readers()};
  std::mutex mutex_;
  std::map<IpAddress, AddressShare> by_address_;
};

}  // namespace node
