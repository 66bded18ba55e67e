#include "client/api/replies.hpp"

namespace client {

OrProblem<Json> json_of(const Http& http, const Http::Reply& reply) {
  auto json = ledger::parse_json(reply.body);
  if (json && reply.status == 200) return std::move(*json);
  if (const auto refusal = json ? ledger::problem_from_json(*json) : std::nullopt) return fail_with(*refusal);
  throw IoError("{} answered with HTTP status {}, and not as a Lifeledger node does", http.url(),
                reply.status);
}

OrProblem<Json> read_json(Http& http, const std::string& path, std::optional<std::string> body) {
  ledger::OrError<Json> json = ledger::reject("no reply");
  const auto parses = [&](const std::string& text) { return (json = ledger::parse_json(text)).has_value(); };
  const Http::Reply reply = http.read(path, {.json = std::move(body), .is_whole = parses});
  if (json) return std::move(*json);
  return json_of(http, reply);
}

Json json_or_throw(OrProblem<Json> json) {
  if (json) return std::move(*json);
  if (json.error().is(RequestError::unavailable)) throw IoError(json.error().detail);
  throw Refused(json.error().detail);
}

void bad_field(std::string_view name) { throw IoError("the node's reply has no proper \"{}\"", name); }

const Json& field_of(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) bad_field(key);
  return *found;
}

const Json& list_of(const Json& object, const char* key) {
  const Json& list = field_of(object, key);
  if (!list.is_array()) bad_field(key);
  return list;
}

std::uint64_t number_of(const Json& object, const char* key) {
  const Json& value = field_of(object, key);
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() > limits::max_number) bad_field(key);
  return value.get<std::uint64_t>();
}

std::optional<std::uint64_t> number_if_any(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? std::optional(number_of(object, key))
                                                        : std::nullopt;
}

std::string text_of(const Json& object, const char* key) {
  const Json& value = field_of(object, key);
  if (!value.is_string()) bad_field(key);
  return value.get<std::string>();
}

contract::Holdings holdings_of(const Json& account) {
  return {number_of(account, "nonce"), number_of(account, "credits"), number_of(account, "tokens"),
          number_of(account, "unused_tokens"), number_of(account, "games")};
}

contract::KeyList keys_of(const Json& reply) {
  contract::KeyList keys;
  for (const Json& item : list_of(reply, "keys")) {
    const auto key = contract::PublicKey::parse(text_of(item, "key"));
    const auto role = contract::parse_role(text_of(item, "role"));
    if (!key || !role) bad_field("keys");
    keys[*key] = {*role, number_if_any(item, "until")};
  }
  return keys;
}

life::Board board_of(const Json& game, int dim) {
  const auto rows = ledger::rows_from_json(field_of(game, "rows"));
  auto board = rows ? contract::board_of(*rows, dim) : std::nullopt;
  if (!board) bad_field("rows");
  return std::move(*board);
}

contract::Game game_of(const Json& game, int dim) {
  std::optional<Account> owner;
  if (!field_of(game, "owner").is_null()) {
    owner = Account::parse(text_of(game, "owner"));
    if (!owner) bad_field("owner");
  }
  return {rule_of(game), number_of(game, "generation"), board_of(game, dim), owner};
}

life::Rule rule_of(const Json& game) {
  const auto rule = life::parse_protocol_rule(text_of(game, "rule"));
  if (!rule) bad_field("rule");
  return *rule;
}

}  // namespace client
