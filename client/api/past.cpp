#include "client/api/past.hpp"

#include <fmt/core.h>

namespace client {
namespace {

Assurance unproved_at(std::uint64_t entry) {
  return {.reason =
              fmt::format("this is the state after entry {}, and no state proof covers a past value", entry)};
}

List tokens_at(const Account& account, bool only_unused, std::uint64_t count, std::uint64_t entry) {
  return {.path = fmt::format("{}/tokens?unused={}&at={}", account_path(account), only_unused, entry),
          .name = "tokens",
          .count = count,
          .is_search = true};
}

}  // namespace

AssuredAccount past_account(Session& session, const Account& account, std::uint64_t tokens,
                            std::uint64_t entry) {
  const std::string path = fmt::format("{}?at={}", account_path(account), entry);
  const List unused = tokens_at(account, true, tokens, entry);
  Answer answer = session.ask({.reads = {path, unused.page()}});
  AssuredAccount shown{.json = answer.get(path), .assurance = unproved_at(entry)};
  const std::uint64_t held = number_of(shown.json, "unused_tokens");
  if (held == 0) return shown;
  answer.visit(unused, [&](const Json& token) {
    shown.lowest_unused.push_back(number_of(token, "token"));
    return shown.lowest_unused.size() < held;
  });
  return shown;
}

AssuredTokens past_tokens(Session& session, const Account& account, bool only_unused, std::uint64_t count,
                          std::uint64_t entry) {
  return {Answer(session).items(tokens_at(account, only_unused, count, entry)), unproved_at(entry)};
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
