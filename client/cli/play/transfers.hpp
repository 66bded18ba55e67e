#pragma once

// A transfer cannot be undone, so it is checked for likely mistakes before it is signed or submitted.

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "client/api/session.hpp"
#include "client/cli/commands.hpp"

namespace client::cli {

inline std::set<Account> recipients_of(std::span<const Call> calls) {
  std::set<Account> recipients;
  for (const Call& call : calls) {
    if (const auto transfer = balance_effect_of(call).transfer) recipients.insert(transfer->to);
  }
  return recipients;
}

/// An account that has sent away everything still counts as seen, because its nonce is above 0.
inline bool is_unseen(Session& session, const Account& account) {
  const Json held = session.get("/v1/accounts/" + account.hex());
  return std::ranges::all_of(std::array{"nonce", "credits", "tokens"},
                             [&](const char* field) { return number_of(held, field) == 0; });
}

/// The used tokens among those that the calls send. They usually have one owner, so reading that owner's list
/// saves requests.
inline std::vector<TokenId> used_among(Session& session, std::span<const Call> calls) {
  std::set<TokenId> unknown;
  for (const Call& call : calls) {
    const auto transfer = balance_effect_of(call).transfer;
    if (transfer && transfer->token) unknown.insert(*transfer->token);
  }
  std::vector<TokenId> used;
  const auto look_at = [&](const Json& token) {
    if (unknown.erase(number_of(token, "token")) > 0 && !field_of(token, "used").is_null())
      used.push_back(number_of(token, "token"));
    return true;
  };
  try {
    while (!unknown.empty()) {
      const TokenId lowest = *unknown.begin();
      const Json token = session.get(fmt::format("/v1/tokens/{}", lowest));
      look_at(token);
      unknown.erase(lowest);
      const std::optional<Account> owner = Account::parse(text_of(token, "owner"));
      if (owner && !unknown.empty())
        session.visit_list("/v1/accounts/" + owner->hex() + "/tokens", "tokens", unknown.size(), look_at,
                           *unknown.begin());
    }
  } catch (const Refused&) {
    return used;  // The token does not exist. The node will report that when it refuses the move.
  }
  return used;
}

struct TransferCheck {
  bool yes = false;

  void declare(const Command& command) {
    command.flag("--yes", &yes, "Send without asking, even to an account that no wallet can have");
  }

  /// Throws `Refused` for an account that no wallet can have, unless `--yes` was given.
  void require_usable(const Account& account) const {
    if (ledger::has_prime_order(account)) return;
    const std::string warning =
        fmt::format("{} is no wallet's account, so what is sent there can never be used", account.hex());
    if (!yes)
      throw Refused("nothing was sent: {}. A digit is probably wrong; to send it all the same, give --yes",
                    warning);
    note(warning + '.');
  }

  void require_usable_accounts(std::span<const Call> calls) const {
    for (const Account& account : recipients_of(calls)) require_usable(account);
  }

  /// Warns about a recipient that the ledger has never seen, and about a used token. If `may_ask` and the
  /// terminal is interactive, asks for confirmation and throws `Refused` without it.
  void warn_of_mistakes(Session& session, std::span<const Call> calls, bool may_ask) const {
    std::vector<std::string> warnings;
    for (const Account& account : recipients_of(calls)) {
      if (ledger::has_prime_order(account) && is_unseen(session, account))
        warnings.push_back(fmt::format(
            "this ledger has never seen the account {}. It is new, or a digit is wrong", account.hex()));
    }
    if (const std::vector<TokenId> used = used_among(session, calls); !used.empty()) {
      warnings.push_back(fmt::format(
          "token {} has been used, so it cannot give life again{}", used.front(),
          used.size() == 1 ? ""
                           : fmt::format("; the same is true of {}", counted(used.size() - 1, "other"))));
    }
    for (const std::string& warning : warnings) note(fmt::format("Warning: {}.", warning));
    if (!warnings.empty() && !yes && may_ask && someone_is_there() && !agrees("Send it all the same?"))
      throw Refused("nothing was sent");
  }
};

}  // namespace client::cli
