#pragma once

#include "contract/state.hpp"

namespace contract {

/// A state as it will be once a diff is written to it. Diffs pile up here, in memory.
class Overlay final : public StateView {
 public:
  /// `base` must outlive it.
  explicit Overlay(const StateView* base) : parameters_(base->parameters()), base_(base) {}
  /// Over nothing, so the diff is the whole state.
  Overlay(const Parameters& parameters, Diff whole) : diff(std::move(whole)), parameters_(parameters) {}

  [[nodiscard]] Parameters parameters() const override { return parameters_; }
  [[nodiscard]] Holdings holdings(const Account& account) const override;
  [[nodiscard]] std::optional<Game> game(GameId id) const override;
  [[nodiscard]] std::optional<Token> token(TokenId id) const override;
  [[nodiscard]] std::optional<GameId> game_started_from(const Hash& board_hash) const override;
  [[nodiscard]] std::uint64_t creator_game_count() const override;

  /// Requires `later` to have been made over this state.
  void absorb(Diff later);

  Diff diff;

 private:
  Parameters parameters_;
  const StateView* base_ = nullptr;
};

}  // namespace contract
