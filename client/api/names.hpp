#pragma once

// Names of accounts and games. No log or seal covers them, so the client cannot verify them.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "client/api/session.hpp"
#include "ledger/format/naming.hpp"

namespace client {

inline std::string valid_name_or_empty(const Json& name) {
  return name.is_string() && ledger::check_name(name.get<std::string>()) ? name.get<std::string>() : "";
}

/// Reads a name from a node's reply. Returns an empty string if it is missing or invalid.
[[nodiscard]] inline std::string name_in(const Json& object, const char* key) {
  return object.contains(key) ? valid_name_or_empty(object[key]) : "";
}

/// A cache of the names of accounts and games. An unknown name is an empty string.
class NameBook {
 public:
  /// Fetches the names of all accounts and games that the entries mention, except those already requested.
  void learn(Session& session, std::span<const ledger::Entry> entries) {
    std::vector<std::string> unknown;
    const auto want = [&](const std::string& subject) {
      if (names_.try_emplace(subject).second) unknown.push_back(subject);
    };
    for (const auto& [receipt, transaction] : entries) {
      want(transaction.body.sender.hex());
      for (const Call& call : transaction.body.calls) {
        if (const auto transfer = balance_effect_of(call).transfer) want(transfer->to.hex());
      }
      for (const Event& event : receipt.events) {
        if (event.game != GameId::infinite) want(to_string(event.game));
      }
    }

    for (std::span rest(unknown); !rest.empty();) {
      const std::span asked = rest.first(std::min(rest.size(), limits::names_per_lookup));
      rest = rest.subspan(asked.size());
      const OrProblem<Json> reply =
          read_json(session.http(), fmt::format("/v1/names/lookup?of={}", fmt::join(asked, ",")));
      if (!reply) return;  // The node keeps no names.
      const Json& names = field_of(*reply, "names");
      for (std::size_t i = 0; names.is_array() && i < std::min(names.size(), asked.size()); ++i)
        names_[asked[i]] = valid_name_or_empty(names[i]);
    }
  }

  [[nodiscard]] std::string of(const Account& account) const { return find(account.hex()); }
  [[nodiscard]] std::string of(GameId game) const { return find(to_string(game)); }

 private:
  [[nodiscard]] std::string find(const std::string& subject) const {
    const auto found = names_.find(subject);
    return found != names_.end() ? found->second : "";
  }

  std::map<std::string, std::string> names_;
};

}  // namespace client
