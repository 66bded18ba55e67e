#include "node/seal/cosigner_health.hpp"

#include <fmt/core.h>

#include <utility>

namespace node {

CosignerHealth::CosignerHealth(const ledger::Policy& policy) {
  for (const ledger::Policy::Cosigner& cosigner : policy.cosigners()) {
    cosigners_.push_back({cosigner.name, cosigner.is_validator});
    if (cosigner.is_validator) cosigners_.back().due = Clock::now() + longest_silence;
  }
}

void CosignerHealth::expect_signatures(Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  for (Cosigner& each : cosigners_) each.due = std::min(each.due, now + grace);
}

void CosignerHealth::reset() {
  const std::lock_guard lock(mutex_);
  for (Cosigner& each : cosigners_) {
    each.up = true;
    each.due = each.is_validator ? Clock::now() + longest_silence : Clock::time_point::max();
  }
}

void CosignerHealth::heard(std::size_t cosigner, std::uint64_t size, Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  Cosigner& each = cosigners_.at(cosigner);
  each.size = std::max(each.size, size);
  each.due = each.is_validator ? now + longest_silence : Clock::time_point::max();
}

// A validator may be given a URL that nothing listens on, since some programs' policies need one.
void CosignerHealth::failed(std::size_t cosigner, Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  if (Cosigner& each = cosigners_.at(cosigner); !each.is_validator) each.due = std::min(each.due, now);
}

std::vector<std::string> CosignerHealth::review(Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> changes;
  for (Cosigner& each : cosigners_) {
    const bool up = now < each.due;
    if (std::exchange(each.up, up) == up) continue;
    changes.push_back(fmt::format("{} {} {}", each.is_validator ? "validator" : "witness", each.name,
                                  up ? "signs again" : "is down"));
  }
  return changes;
}

std::vector<CosignerHealth::Cosigner> CosignerHealth::cosigners() const {
  const std::lock_guard lock(mutex_);
  return cosigners_;
}

}  // namespace node
