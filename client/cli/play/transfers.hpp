#pragma once

// A transfer cannot be undone, so it is checked for likely mistakes before it is signed or submitted.

#include <span>

#include "client/api/session.hpp"
#include "client/cli/commands.hpp"

namespace client::cli {

struct TransferCheck {
  bool yes = false;

  void declare(const Command& command);

  /// Throws `Refused` for an account that no wallet can have, unless `--yes` was given.
  void require_usable(const Account& account) const;
  void require_usable_accounts(std::span<const Call> calls) const;
  /// Warns about a recipient that the ledger has never seen, and about a used token. If `may_ask` and the
  /// terminal is interactive, asks for confirmation and throws `Refused` without it.
  void warn_of_mistakes(Session& session, std::span<const Call> calls, bool may_ask) const;
};

}  // namespace client::cli
