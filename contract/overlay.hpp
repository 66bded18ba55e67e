#pragma once

#include "contract/state_view.hpp"

namespace contract {

/// A state with a diff on top of it, in memory.
class Overlay final : public StateView {
 public:
  /// `base` must outlive it.
  explicit Overlay(const StateView* base) : parameters_(base->parameters()), base_(base) {}
  /// Without a base, the diff is the whole state.
  Overlay(const Parameters& parameters, Diff whole) : diff(std::move(whole)), parameters_(parameters) {}

  [[nodiscard]] Parameters parameters() const override { return parameters_; }
  [[nodiscard]] std::uint64_t creator_game_count() const override;

  /// Adds a diff that was computed from this state.
  void absorb(Diff later);
  /// Whether the diff is large enough that its owner should write it out, to keep memory bounded.
  [[nodiscard]] bool is_full() const;

  Diff diff;

 private:
  void look_up(const AnyLookup& lookup) const override;

  Parameters parameters_;
  const StateView* base_ = nullptr;
};

}  // namespace contract
