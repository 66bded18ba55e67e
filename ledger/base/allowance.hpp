#pragma once

#include <atomic>
#include <cstddef>

namespace ledger {

/// A limited resource that threads share, such as buffered bytes or slots on the event stream.
class Allowance {
 public:
  explicit Allowance(std::size_t limit) : limit_(limit) {}

  [[nodiscard]] std::size_t used() const { return used_; }

  /// The amount that one holder has taken. The destructor releases it.
  class Share {
   public:
    explicit Share(Allowance& whole) : whole_(whole) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { whole_.used_ -= held_; }

    /// Returns false, and takes nothing, if less than `amount` is left.
    [[nodiscard]] bool take(std::size_t amount) {
      std::size_t used = whole_.used_;
      do {
        if (used + amount > whole_.limit_) return false;
      } while (!whole_.used_.compare_exchange_weak(used, used + amount));
      held_ += amount;
      return true;
    }

   private:
    Allowance& whole_;
    std::size_t held_ = 0;
  };

 private:
  std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace ledger
