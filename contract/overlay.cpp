#include "contract/overlay.hpp"

namespace contract {
namespace {

template <typename Map>
void overwrite(Map& earlier, Map& later) {
  earlier.merge(later);  // What stays behind was there already.
  for (auto& [key, value] : later) earlier.at(key) = std::move(value);
}

}  // namespace

Holdings Overlay::holdings(const Account& account) const {
  if (const auto changed = diff.accounts.find(account); changed != diff.accounts.end())
    return changed->second;
  return base_ != nullptr ? base_->holdings(account) : Holdings{};
}

std::optional<Game> Overlay::game(GameId id) const {
  if (const auto changed = diff.games.find(id); changed != diff.games.end()) return changed->second;
  return base_ != nullptr ? base_->game(id) : std::nullopt;
}

std::optional<Token> Overlay::token(TokenId id) const {
  if (const auto changed = diff.tokens.find(id); changed != diff.tokens.end()) return changed->second;
  return base_ != nullptr ? base_->token(id) : std::nullopt;
}

std::optional<GameId> Overlay::game_started_from(const Hash& board_hash) const {
  if (const auto added = diff.starts.find(board_hash); added != diff.starts.end()) return added->second;
  return base_ != nullptr ? base_->game_started_from(board_hash) : std::nullopt;
}

std::uint64_t Overlay::creator_game_count() const {
  return diff.starts.size() + (base_ != nullptr ? base_->creator_game_count() : 0);
}

void Overlay::absorb(Diff later) {
  overwrite(diff.accounts, later.accounts);
  overwrite(diff.games, later.games);
  overwrite(diff.tokens, later.tokens);
  overwrite(diff.starts, later.starts);
}

}  // namespace contract
