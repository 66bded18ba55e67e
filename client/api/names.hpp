#pragma once

// Names of accounts and games. No log or seal covers them, so the client cannot verify them.

#include <map>

#include "client/api/session.hpp"

namespace client {

/// Names the key's account, or a game. An empty name removes the current one.
[[nodiscard]] Answer<Json> give_name(Session& session, const ledger::SigningKey& key,
                                     std::optional<std::uint64_t> game, const std::string& name);

/// Reads a name from a node's reply. Returns an empty string if it is missing or invalid.
[[nodiscard]] std::string name_in(const Json& object, const char* key);

/// A cache of the names of accounts and games. An unknown name is an empty string.
class NameBook {
 public:
  /// Fetches the names of all accounts and games that the entries mention, except those already requested.
  void learn(Session& session, std::span<const ledger::Entry> entries);

  [[nodiscard]] std::string of(const Account& account) const { return find(account.hex()); }
  [[nodiscard]] std::string of(GameId game) const { return find(to_string(game)); }

 private:
  [[nodiscard]] std::string find(const std::string& subject) const;

  std::map<std::string, std::string> names_;
};

}  // namespace client
