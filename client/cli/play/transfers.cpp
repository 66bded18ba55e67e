#include "client/cli/play/transfers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

namespace client::cli {
namespace {

std::set<Account> recipients_of(std::span<const Call> calls) {
  std::set<Account> recipients;
  for (const Call& call : calls) {
    if (const auto* sent = std::get_if<contract::SendCredits>(&call)) recipients.insert(sent->to);
    if (const auto* sent = std::get_if<contract::SendToken>(&call)) recipients.insert(sent->to);
  }
  return recipients;
}

/// An account that has given away all that it got has a nonce.
bool is_unseen(Session& session, const Account& account) {
  const Json held = session.get("/v1/accounts/" + account.hex());
  return std::ranges::all_of(std::array{"nonce", "credits", "tokens"},
                             [&](const char* field) { return number_of(held, field) == 0; });
}

bool is_used(Session& session, TokenId token) {
  try {
    return !field_of(session.get(fmt::format("/v1/tokens/{}", token)), "used").is_null();
  } catch (const Refused&) {
    return false;  // There is no such token, as the node will say of the move.
  }
}

}  // namespace

void TransferCheck::declare(const Command& command) {
  command.flag("--yes", &yes, "Send without asking, even to an account that no wallet can have");
}

void TransferCheck::require_usable_accounts(std::span<const Call> calls) const {
  for (const Account& account : recipients_of(calls)) {
    if (ledger::has_prime_order(account)) continue;
    const std::string warning =
        fmt::format("{} is no wallet's account, so what is sent there can never be used", account.hex());
    if (!yes)
      throw Refused(fmt::format(
          "nothing was sent: {}. A digit is probably wrong; to send it all the same, give --yes", warning));
    note(warning + '.');
  }
}

void TransferCheck::raise_doubts(Session& session, std::span<const Call> calls, bool may_ask) const {
  std::vector<std::string> doubts;
  for (const Account& account : recipients_of(calls)) {
    if (ledger::has_prime_order(account) && is_unseen(session, account))
      doubts.push_back(fmt::format(
          "this ledger has never seen the account {}. It is new, or a digit is wrong", account.hex()));
  }
  for (const Call& call : calls) {
    if (const auto* sent = std::get_if<contract::SendToken>(&call);
        sent != nullptr && is_used(session, sent->token))
      doubts.push_back(fmt::format("token {} has been used, so it cannot give life again", sent->token));
  }
  for (const std::string& doubt : doubts) note(fmt::format("Warning: {}.", doubt));
  if (!doubts.empty() && !yes && may_ask && someone_is_there() && !agrees("Send it all the same?"))
    throw Refused("nothing was sent");
}

}  // namespace client::cli
