#pragma once

// Names of accounts and games. They are signed, and are in no log. docs/contest.md has the format.

#include "ledger/base/json.hpp"
#include "ledger/base/keys.hpp"
#include "ledger/format/vocabulary.hpp"

namespace ledger {

/// What an account has called itself or a game of its own, or an operator's taking that down.
struct Naming {
  Hash ledger;
  Account sender;
  /// A Creator game's number. Without one, the sender is named.
  std::optional<std::uint64_t> game;
  std::uint64_t time_ms = 0;
  /// Empty for none.
  std::string name;
  /// None in a takedown.
  std::optional<Signature> signature;

  [[nodiscard]] bool is_takedown() const { return !signature; }
  /// What the sender signs.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_authentic() const;
  /// A takedown has no signature, and is believed as it comes.
  [[nodiscard]] bool is_sound() const { return is_takedown() || is_authentic(); }
  /// Of two for the same thing. Whatever order a node hears of them in, it ends with the same one.
  [[nodiscard]] bool supersedes(const Naming& other) const;

  bool operator==(const Naming&) const = default;
};

/// Refuses with `malformed`.
[[nodiscard]] Result<void> check_name(std::string_view name);
/// Also refuses one that shows nothing. Such a name may be stored, but can no longer be given.
[[nodiscard]] Result<void> check_new_name(std::string_view name);

[[nodiscard]] Json to_json(const Naming& naming);
/// What a player sends: it has a signature, and no unknown key.
[[nodiscard]] Result<Naming> naming_from_json(const Json& json);
/// What a node lists.
[[nodiscard]] Result<Naming> naming_or_takedown_from_json(const Json& json);

}  // namespace ledger
