#include "client/api/past.hpp"

#include <fmt/core.h>

namespace client {
namespace {

Assurance unproved_at(std::uint64_t entry) {
  return {.reason =
              fmt::format("this is the state after entry {}, and no state proof covers a past value", entry)};
}

/// The account's numbers, and its lowest tokens.
std::pair<Json, std::vector<Json>> holdings_at(Session& session, const Account& account, bool only_unused,
                                               std::uint64_t count, std::uint64_t entry) {
  const std::string path = fmt::format("{}?at={}", account_path(account), entry);
  const List list{.path = fmt::format("{}/tokens?unused={}&at={}", account_path(account), only_unused, entry),
                  .name = "tokens",
                  .count = count,
                  .is_search = true};
  Answer answer = session.ask({.reads = {path, list.page()}});
  const Json numbers = answer.get(path);
  // Stopping at the last token saves the pages that the rest of the node's search would take.
  const std::uint64_t held = number_of(numbers, only_unused ? "unused_tokens" : "tokens");
  std::vector<Json> tokens;
  answer.visit(list, [&](const Json& token) {
    tokens.push_back(token);
    return tokens.size() < held;
  });
  return {numbers, tokens};
}

}  // namespace

AssuredAccount past_account(Session& session, const Account& account, std::uint64_t tokens,
                            std::uint64_t entry) {
  const auto [numbers, unused] = holdings_at(session, account, true, tokens, entry);
  AssuredAccount shown{.json = numbers, .assurance = unproved_at(entry)};
  for (const Json& token : unused) shown.lowest_unused.push_back(number_of(token, "token"));
  return shown;
}

AssuredTokens past_tokens(Session& session, const Account& account, bool only_unused, std::uint64_t count,
                          std::uint64_t entry) {
  return {holdings_at(session, account, only_unused, count, entry).second, unproved_at(entry)};
}

PastKeys past_keys(Session& session, const Account& account, std::uint64_t entry) {
  const std::string path = fmt::format("{}/keys?at={}", account_path(account), entry);
  const List last{"/v1/entries", "entries", 1, std::to_string(entry)};
  Answer answer = session.ask({.reads = {path, last.page()}});
  PastKeys shown{{keys_of(answer.get(path)), unproved_at(entry)}};
  for (const Json& transaction : answer.items(last)) shown.time_ms = number_of(transaction, "time");
  return shown;
}

}  // namespace client
