#pragma once

#include <fmt/core.h>

#include <mutex>
#include <utility>

#include "ledger/log/policy.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Tracks which cosigners are down. The node cannot contact a validator, so one counts as down when its
/// signature is overdue. Thread-safe.
class CosignerHealth {
 public:
  /// How long a new proposal may go without a cosigner's signature.
  static constexpr std::chrono::seconds grace{5};
  /// How long a validator may be silent, even in a quiet world.
  static constexpr std::chrono::seconds longest_silence{150};

  struct Cosigner {
    std::string name;
    bool is_validator = false;
    bool up = true;
    /// The size of the log that it last signed for this node.
    std::uint64_t size = 0;
    Clock::time_point due = Clock::time_point::max();
  };

  /// A cosigner is identified by its index in the policy.
  explicit CosignerHealth(const ledger::Policy& policy) {
    for (const ledger::Policy::Cosigner& cosigner : policy.cosigners())
      cosigners_.push_back({cosigner.name, cosigner.is_validator});
    reset();
  }

  void expect_signatures() {
    const std::lock_guard lock(mutex_);
    for (Cosigner& each : cosigners_) each.due = std::min(each.due, Clock::now() + grace);
  }

  /// Counts all as up. Call it while another node collects the signatures.
  void reset() {
    const std::lock_guard lock(mutex_);
    for (Cosigner& each : cosigners_) {
      each.up = true;
      each.due = each.is_validator ? Clock::now() + longest_silence : Clock::time_point::max();
    }
  }

  void heard(std::size_t cosigner, std::uint64_t size) {
    const std::lock_guard lock(mutex_);
    Cosigner& each = cosigners_.at(cosigner);
    each.size = std::max(each.size, size);
    each.due = each.is_validator ? Clock::now() + longest_silence : Clock::time_point::max();
  }

  // A validator may be given a URL that nothing listens on, since some programs' policies need one.
  void failed(std::size_t cosigner) {
    const std::lock_guard lock(mutex_);
    if (Cosigner& each = cosigners_.at(cosigner); !each.is_validator)
      each.due = std::min(each.due, Clock::now());
  }

  /// Marks overdue cosigners as down, and those that are back as up. Returns a log message for each change.
  [[nodiscard]] std::vector<std::string> review() {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> changes;
    for (Cosigner& each : cosigners_) {
      const bool up = Clock::now() < each.due;
      if (std::exchange(each.up, up) == up) continue;
      changes.push_back(fmt::format("{} {} {}", each.is_validator ? "validator" : "witness", each.name,
                                    up ? "signs again" : "is down"));
    }
    return changes;
  }

  [[nodiscard]] std::vector<Cosigner> cosigners() const {
    const std::lock_guard lock(mutex_);
    return cosigners_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<Cosigner> cosigners_;
};

}  // namespace node
