// Accounts, their keys, and what they hold.

#include <nlohmann/json.hpp>

#include <fmt/core.h>

#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/page.hpp"
#include "node/routes/routes.hpp"
#include "node/routes/views.hpp"

namespace node {
namespace {

contract::Holdings holdings_asked_for(const Services& services, const Request& request,
                                      const Account& account) {
  auto view = services.store.view();
  const auto past = past_state(view, request);
  return past ? past->holdings(account) : view.state.holdings(account);
}

Response get_account(const Services& services, const Request& request) {
  const Account key = account_named(request.arguments[0]);
  Json json = to_json(holdings_asked_for(services, request, key), key);
  json["name"] = ledger::or_null(services.names.name_of(key));
  return json_response(json);
}

Response search_accounts(const Services& services, const Request& request) {
  const std::string_view start = request.parameter("start").value_or("");
  const auto least = Account::parse(fmt::format("{:0<64}", start));
  const auto most = Account::parse(fmt::format("{:f<64}", start));
  if (!least || !most) throw Rejection(Code::malformed, "start must be up to 64 lower-case hex digits");
  const std::vector<Account> accounts =
      services.store.view().state.accounts_between(*least, *most, limits::search_results);
  return json_response(ledger::object(
      "accounts", ledger::array_of(accounts, [](const Account& account) { return account.hex(); })));
}

Response list_keys(const Services& services, const Request& request) {
  const Account account = account_named(request.arguments[0]);
  auto view = services.store.view();
  const auto past = past_state(view, request);
  return json_response(
      ledger::object("keys", ledger::to_json(past ? past->keys(account) : view.state.keys(account))));
}

Response list_tokens(const Services& services, const Request& request) {
  const Page page(request);
  auto view = services.store.view();
  const Account owner = account_named(request.arguments[0]);
  const bool only_unused = flag_parameter(request, "unused");
  if (const auto past = past_state(view, request)) {
    return page.respond("tokens", past->tokens_of(owner, only_unused, page.upward()),
                        [&](TokenId id) { return to_json(past->token_record(id).value(), view.indexes); });
  }
  return page.respond("tokens", view.indexes.tokens_of(owner, only_unused, page.upward()), [&](TokenId id) {
    return to_json(view.indexes.token_record(id).value(), view.indexes);
  });
}

Response list_transactions(const Services& services, const Request& request) {
  const Page page(request);
  const auto view = services.store.view();
  const Account sender = account_named(request.arguments[0]);
  return page.respond(
      "transactions", page.count_down(0, view.state.holdings(sender).nonce),
      [&](std::uint64_t nonce) { return ledger::to_json(view.indexes.entry_of(sender, nonce)); });
}

Response get_token(const Services& services, const Request& request) {
  auto view = services.store.view();
  const TokenId id = number_named(request.arguments[0], "a token's id");
  const auto past = past_state(view, request);
  const ledger::TokenRecord token = past ? found(past->token_record(id), "token at that entry")
                                         : found(view.indexes.token_record(id), "token");
  return json_response(to_json(token, view.indexes));
}

Response get_claim(const Services& services, const Request& request) {
  const Hash hash = hash_named(request.arguments[0], "a claim");
  const std::uint64_t entry = found(services.store.view().state.find<records::Claims>(hash), "claim");
  return json_response(ledger::object("hash", hash.hex(), "entry", entry));
}

}  // namespace

void add_account_routes(Router& router, const Services& services) {
  router.get("/v1/accounts", {"start"}, with_damage_alarm(services, search_accounts));
  router.get("/v1/accounts/{account}", {"at"}, with_damage_alarm(services, get_account));
  router.get("/v1/accounts/{account}/keys", {"at"}, with_damage_alarm(services, list_keys));
  router.get("/v1/accounts/{account}/tokens", {"at", "unused", "limit", "cursor"},
             with_damage_alarm(services, list_tokens));
  router.get("/v1/accounts/{account}/transactions", {"limit", "cursor"},
             with_damage_alarm(services, list_transactions));
  router.get("/v1/tokens/{id}", {"at"}, with_damage_alarm(services, get_token));
  router.get("/v1/claims/{hash}", with_damage_alarm(services, get_claim));
}

}  // namespace node
