#pragma once

#include "contract/state.hpp"

namespace contract {

/// Read access to a state.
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

}  // namespace contract
