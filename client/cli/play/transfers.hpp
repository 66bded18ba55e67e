#pragma once

// A transfer cannot be undone, so it is checked for likely mistakes before it is signed or submitted.

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "client/api/submit.hpp"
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
inline bool is_unseen(Answer& answer, const Account& account) {
  const Json held = answer.get(account_path(account));
  return std::ranges::all_of(std::array{"nonce", "credits", "tokens"},
                             [&](const char* field) { return number_of(held, field) == 0; });
}

inline std::set<TokenId> tokens_sent_by(std::span<const Call> calls) {
  std::set<TokenId> tokens;
  for (const Call& call : calls) {
    const auto transfer = balance_effect_of(call).transfer;
    if (transfer && transfer->token) tokens.insert(*transfer->token);
  }
  return tokens;
}

/// One page of an owner's tokens, from the lowest of these. Requires at least one.
inline List page_from(const Account& owner, const std::set<TokenId>& tokens) {
  return {account_path(owner) + "/tokens", "tokens",
          std::min(*tokens.rbegin() - *tokens.begin() + 1, limits::page_items),
          std::to_string(*tokens.begin())};
}

/// Sorts out the tokens that a sender names, by the sender's own list.
struct SentTokens {
  std::vector<TokenId> used;
  std::vector<TokenId> not_owned;

  SentTokens(Answer& answer, const Account& sender, std::set<TokenId> unknown) {
    while (!unknown.empty()) {
      const std::size_t before = unknown.size();
      const auto take_lowest = [&] { return unknown.extract(unknown.begin()).value(); };
      for (const Json& token : answer.items(page_from(sender, unknown))) {
        const TokenId id = number_of(token, "token");
        while (!unknown.empty() && *unknown.begin() < id) not_owned.push_back(take_lowest());
        if (unknown.erase(id) > 0 && !field_of(token, "used").is_null()) used.push_back(id);
      }
      if (unknown.size() == before) break;  // The sender has no higher token.
    }
    not_owned.insert(not_owned.end(), unknown.begin(), unknown.end());
  }
};

/// What `SentTokens` and `warn_of_mistakes` read first.
inline Question transfer_question(const Account& sender, std::span<const Call> calls) {
  Question question;
  if (const auto tokens = tokens_sent_by(calls); !tokens.empty())
    question.reads.push_back(page_from(sender, tokens).page());
  for (const Account& account : recipients_of(calls)) question.reads.push_back(account_path(account));
  return question;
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
  void warn_of_mistakes(Answer& answer, std::span<const Call> calls, const std::vector<TokenId>& used,
                        bool may_ask) const {
    std::vector<std::string> warnings;
    for (const Account& account : recipients_of(calls)) {
      if (ledger::has_prime_order(account) && is_unseen(answer, account))
        warnings.push_back(fmt::format(
            "this ledger has never seen the account {}. It is new, or a digit is wrong", account.hex()));
    }
    if (!used.empty()) {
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
