#pragma once

#include <mutex>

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
  explicit CosignerHealth(const ledger::Policy& policy);

  void expect_signatures(Clock::time_point now);
  /// Counts all as up. Call it while another node collects the signatures.
  void reset();
  void heard(std::size_t cosigner, std::uint64_t size, Clock::time_point now);
  void failed(std::size_t cosigner, Clock::time_point now);

  /// Marks overdue cosigners as down, and those that are back as up. Returns a log message for each change.
  [[nodiscard]] std::vector<std::string> review(Clock::time_point now);
  [[nodiscard]] std::vector<Cosigner> cosigners() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Cosigner> cosigners_;
};

}  // namespace node
