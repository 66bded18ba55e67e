#include "node/score/scores.hpp"

namespace node {

bool Scores::wait_until_entered(std::uint64_t games, std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  return announced_.wait_for(lock, timeout, [&] { return entered_games_ >= games; });
}

void Scores::open(const fs::path& file) {
  const std::lock_guard lock(mutex_);
  database_.emplace(file, ledger::Database::Mode::read_only);
}

void Scores::close() {
  const std::lock_guard lock(mutex_);
  database_.reset();
  damage_.reset();
}

void Scores::announce(std::uint64_t entered_games, std::uint64_t judged_games) {
  const std::lock_guard lock(mutex_);
  entered_games_ = entered_games;
  judged_games_ = judged_games;
  announced_.notify_all();
}

void Scores::throw_if_damaged() {
  const std::lock_guard lock(mutex_);
  if (damage_) throw ledger::DamagedStore(*damage_);
}

}  // namespace node
