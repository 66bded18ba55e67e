#pragma once

// What is sent cannot be taken back, so each transfer is looked at before it is signed or submitted.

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
  /// Warns of an account that the ledger has never seen, and of a used token. If `may_ask` and a person is
  /// there, throws `Refused` unless they agree.
  void raise_doubts(Session& session, std::span<const Call> calls, bool may_ask) const;
};

}  // namespace client::cli
