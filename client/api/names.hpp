#pragma once

// Names are the node's word: no log or seal covers them.

#include <map>

#include "client/api/session.hpp"

namespace client {

/// Names the key's account, or a game. An empty name removes the one that it has.
[[nodiscard]] Answer<Json> give_name(Session& session, const ledger::SigningKey& key,
                                     std::optional<std::uint64_t> game, const std::string& name);

/// A name in a node's reply. Empty if there is none, or none that a node may take.
[[nodiscard]] std::string name_in(const Json& object, const char* key);

/// The names of some accounts and games. Those that it lacks are empty.
class NameBook {
 public:
  /// Asks about all that the entries mention, and that it has not asked about before.
  void learn(Session& session, std::span<const ledger::Entry> entries);

  [[nodiscard]] std::string of(const Account& account) const { return find(account.hex()); }
  [[nodiscard]] std::string of(GameId game) const { return find(to_string(game)); }

 private:
  [[nodiscard]] std::string find(const std::string& subject) const;

  std::map<std::string, std::string> names_;
};

}  // namespace client
