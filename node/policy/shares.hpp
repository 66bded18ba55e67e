#pragma once

#include <map>
#include <mutex>

#include "ledger/base/allowance.hpp"
#include "node/policy/rate_limiter.hpp"
#include "node/policy/turns.hpp"

namespace node {

/// What requests hold while they are under way: memory, and turns to read. Each address has a share of both,
/// so it runs out before the node does. Thread-safe.
class Shares {
  struct Party;

 public:
  explicit Shares(RateLimiter& work_us) : work_us_(work_us) {}

  /// One request's part, for the thread that serves it. That thread's time is the payer's work.
  class Reservation {
   public:
    struct Turn {
      std::unique_lock<Turns> own;
      std::unique_lock<Turns> common;
    };

    /// Without a payer, only the node's totals apply.
    Reservation(Shares& shares, const std::optional<IpAddress>& payer);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    /// A proxy's connections are not counted, so its clients' requests are.
    [[nodiscard]] Answer<void> require_place() const;
    /// Until the request ends.
    [[nodiscard]] Answer<void> hold(std::size_t bytes);

    /// Rests a moment if the debt is too great to wait out. Else refusals alone could keep every core busy.
    void cool_off() const;
    /// A small debt is waited out, so that a client who asks for ordinary things in turn is only slowed.
    [[nodiscard]] Answer<void> await_credit() const;
    /// With credit, for a read that is yet to begin.
    [[nodiscard]] Answer<Turn> await_first_turn();
    [[nodiscard]] Turn await_turn();
    /// For a reply that cannot be refused any more: rests a while, if the payer is in debt.
    void slow_down() const;

    /// The work since the last charge, and that of sending so much.
    void charge(std::size_t sent_bytes);

   private:
    [[nodiscard]] std::unique_lock<Turns> own_turn();
    [[nodiscard]] Answer<void> require_solvent() const;

    Shares& shares_;
    std::optional<IpAddress> payer_;
    Party* party_ = nullptr;
    bool has_place_ = true;
    std::chrono::microseconds charged_{};
    std::optional<ledger::Allowance::Share> own_bytes_;
    ledger::Allowance::Share common_bytes_;
  };

 private:
  struct Party {
    std::size_t requests = 0;
    ledger::Allowance bytes{limits::address_buffered_bytes};
    Turns turns{limits::address_readers};
  };

  RateLimiter& work_us_;
  ledger::Allowance bytes_{limits::buffered_body_bytes};
  Turns turns_{limits::readers()};
  std::mutex mutex_;
  std::map<IpAddress, Party> parties_;
};

}  // namespace node
