#include "contract/overlay.hpp"

namespace contract {

void Overlay::look_up(const AnyLookup& lookup) const {
  std::visit(
      [&]<typename Kind>(const Lookup<Kind>& each) {
        const auto& changed = diff.*Kind::in_diff;
        if (const auto record = changed.find(each.key); record != changed.end()) {
          each.found = record->second;
        } else if (base_ != nullptr) {
          each.found = base_->find<Kind>(each.key);
        }
      },
      lookup);
}

std::uint64_t Overlay::creator_game_count() const {
  return diff.starts.size() + (base_ != nullptr ? base_->creator_game_count() : 0);
}

void Overlay::absorb(Diff later) {
  for_each_record_kind([&](auto kind) {
    auto& changed = diff.*kind.in_diff;
    // `merge` moves only the new keys, and leaves behind those that must be overwritten.
    changed.merge(later.*kind.in_diff);
    for (auto& [key, value] : later.*kind.in_diff) changed.at(key) = std::move(value);
  });
}

bool Overlay::is_full() const {
  constexpr std::size_t max_records = 8192;
  constexpr std::size_t max_games = 1024;
  std::size_t count = 0;
  for_each_record_kind([&](auto kind) { count += (diff.*kind.in_diff).size(); });
  return count > max_records || diff.games.size() > max_games;
}

}  // namespace contract
