#include "node/seal/cosigner_health.hpp"

#include <fmt/core.h>

#include <utility>

namespace node {

CosignerHealth::CosignerHealth(const ledger::Policy& policy) {
  for (const ledger::Policy::Cosigner& cosigner : policy.cosigners()) {
    seats_.push_back({{.name = cosigner.name}, cosigner.is_validator});
    if (cosigner.is_validator) seats_.back().due = Clock::now() + longest_silence;
  }
}

void CosignerHealth::expect_all(Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  for (Seat& seat : seats_) seat.due = std::min(seat.due, now + grace);
}

void CosignerHealth::excuse_all() {
  const std::lock_guard lock(mutex_);
  for (Seat& seat : seats_) {
    seat.shown.up = true;
    seat.due = seat.is_validator ? Clock::now() + longest_silence : Clock::time_point::max();
  }
}

void CosignerHealth::heard(std::size_t cosigner, std::uint64_t size, Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  Seat& seat = seats_.at(cosigner);
  seat.shown.size = std::max(seat.shown.size, size);
  seat.due = seat.is_validator ? now + longest_silence : Clock::time_point::max();
}

// A validator may be given a URL that nothing listens on, since some programs' policies need one.
void CosignerHealth::failed(std::size_t cosigner, Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  if (Seat& seat = seats_.at(cosigner); !seat.is_validator) seat.due = std::min(seat.due, now);
}

std::vector<std::string> CosignerHealth::review(Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> news;
  for (Seat& seat : seats_) {
    const bool up = now < seat.due;
    if (std::exchange(seat.shown.up, up) == up) continue;
    news.push_back(fmt::format("{} {} {}", seat.is_validator ? "validator" : "witness", seat.shown.name,
                               up ? "signs again" : "is down"));
  }
  return news;
}

std::vector<Metrics::Cosigner> CosignerHealth::gauges() const {
  const std::lock_guard lock(mutex_);
  std::vector<Metrics::Cosigner> all;
  all.reserve(seats_.size());
  for (const Seat& seat : seats_) all.push_back(seat.shown);
  return all;
}

}  // namespace node
