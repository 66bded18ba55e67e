#pragma once

#include "contract/state.hpp"

namespace contract {

class StateView {
 public:
  virtual ~StateView() = default;

  [[nodiscard]] virtual Parameters parameters() const = 0;
  [[nodiscard]] virtual std::uint64_t creator_game_count() const = 0;

  template <typename Kind>
  [[nodiscard]] std::optional<typename Kind::Value> find(const typename Kind::Key& key) const {
    std::optional<typename Kind::Value> found;
    look_up(Lookup<Kind>{{}, key, found});
    return found;
  }

  [[nodiscard]] Holdings holdings(const Account& account) const {
    return find<records::Accounts>(account).value_or(Holdings{});
  }
  [[nodiscard]] std::optional<Game> game(GameId id) const { return find<records::Games>(id); }
  [[nodiscard]] std::optional<Token> token(TokenId id) const { return find<records::Tokens>(id); }
  [[nodiscard]] std::optional<GameId> game_started_from(const Hash& board_hash) const {
    return find<records::Starts>(board_hash);
  }
  [[nodiscard]] KeyList keys(const Account& account) const {
    std::optional<KeyList> recorded = find<records::Keys>(account);
    return recorded ? std::move(*recorded) : first_keys(account);
  }

 protected:
  template <typename Kind>
  struct Lookup {
    Kind kind;
    const typename Kind::Key& key;
    std::optional<typename Kind::Value>& found;
  };

  // A virtual function cannot be a template, so it takes a variant with a lookup of each kind.
  template <typename... Kinds>
  static std::variant<Lookup<Kinds>...> lookups_of(std::variant<Kinds...>);
  using AnyLookup = decltype(lookups_of(RecordKind()));

  /// Sets `found` if there is such a record.
  virtual void look_up(const AnyLookup& lookup) const = 0;
};

/// A state with a diff on top of it, in memory.
class Overlay final : public StateView {
 public:
  /// `base` must outlive it.
  explicit Overlay(const StateView* base) : parameters_(base->parameters()), base_(base) {}
  /// Without a base, the diff is the whole state.
  Overlay(const Parameters& parameters, Diff whole) : diff(std::move(whole)), parameters_(parameters) {}

  [[nodiscard]] Parameters parameters() const override { return parameters_; }

  [[nodiscard]] std::uint64_t creator_game_count() const override {
    return diff.starts.size() + (base_ != nullptr ? base_->creator_game_count() : 0);
  }

  /// Adds a diff that was computed from this state.
  void absorb(Diff later) {
    for_each_record_kind([&](auto kind) {
      auto& changed = diff.*kind.in_diff;
      // `merge` moves only the new keys, and leaves behind those that must be overwritten.
      changed.merge(later.*kind.in_diff);
      for (auto& [key, value] : later.*kind.in_diff) changed.at(key) = std::move(value);
    });
  }

  /// Whether the diff is large enough that its owner should write it out, to keep memory bounded.
  [[nodiscard]] bool is_full() const {
    constexpr std::size_t max_records = 8192;
    constexpr std::size_t max_games = 1024;
    std::size_t count = 0;
    for_each_record_kind([&](auto kind) { count += (diff.*kind.in_diff).size(); });
    return count > max_records || diff.games.size() > max_games;
  }

  Diff diff;

 private:
  void look_up(const AnyLookup& lookup) const override {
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

  Parameters parameters_;
  const StateView* base_ = nullptr;
};

}  // namespace contract
