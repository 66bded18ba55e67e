#pragma once

// Flags and helpers for the commands that print lists.

#include "client/cli/play/flags.hpp"

namespace client::cli {

struct ListFlags {
  NodeFlags node;
  std::uint64_t limit = 20;

  void declare(const Command& command);
};

/// Filters a list by account.
struct WhoseFlags {
  std::optional<std::string> account;
  bool mine = false;
  WalletFlag wallet;

  /// Returns the two flags that choose an account.
  std::pair<Flag, Flag> declare(const Command& command, const char* account_flag_name);
  [[nodiscard]] std::optional<Account> load() const;
};

/// `?sort=...&rule=...`. Throws `BadInput` unless `sort` is one of the choices.
[[nodiscard]] std::string ranking_query(const std::string& sort, const std::vector<std::string_view>& choices,
                                        const life::Rule& rule);

/// Says so if the node's rankings lack some games. Throws `Refused` if it has no rankings.
void note_unscored(Session& session);

}  // namespace client::cli
