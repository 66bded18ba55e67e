#include "client/api/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/api/node_memory.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace client {
namespace {

[[noreturn]] void bad_field(std::string_view what) {
  throw IoError("the node's reply has no proper \"{}\"", what);
}

std::string cursor_in(const Json& page) {
  if (!field_of(page, "next").is_string()) return std::to_string(number_of(page, "next"));
  std::string cursor = text_of(page, "next");
  if (cursor.find_first_not_of("0123456789-") != std::string::npos) bad_field("next");
  return cursor;
}

life::Rule rule_of(const Json& game) {
  const auto rule = life::parse_protocol_rule(text_of(game, "rule"));
  if (!rule) bad_field("rule");
  return *rule;
}

Json json_or_throw(OrProblem<Json> json) {
  if (json) return std::move(*json);
  if (json.error().is(RequestError::unavailable)) throw IoError(json.error().detail);
  throw Refused(json.error().detail);
}

}  // namespace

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

std::uint64_t Session::now_ms() { return number_of(get("/v1/ledger"), "time"); }

std::uint64_t Session::pace_ms() { return number_if_any(get("/v1/ledger"), "pace_ms").value_or(0); }

OrProblem<Json> Session::read_reply(const Http::Reply& reply) const {
  auto json = ledger::parse_json(reply.body);
  if (json && reply.status == 200) return std::move(*json);
  if (const auto refusal = json ? ledger::problem_from_json(*json) : std::nullopt) return fail_with(*refusal);
  throw IoError("{} answered with HTTP status {}, and not as a Lifeledger node does", http_.url(),
                reply.status);
}

Json Session::get(const std::string& path) { return json_or_throw(read_reply(http_.get_patiently(path))); }

std::optional<Json> Session::get_if_present(const std::string& path) {
  OrProblem<Json> json = read_reply(http_.get_patiently(path));
  if (!json && json.error().is(RequestError::not_found)) return std::nullopt;
  return std::optional<Json>(std::in_place, json_or_throw(std::move(json)));
}

std::vector<Json> Session::list(const std::string& path, const char* name, std::uint64_t count) {
  std::vector<Json> items;
  visit_list(path, name, count, [&](const Json& item) {
    items.push_back(item);
    return true;
  });
  return items;
}

void Session::visit_list(const std::string& path, const char* name, std::uint64_t count,
                         const std::function<bool(const Json&)>& visit, std::optional<std::uint64_t> from) {
  const char separator = path.find('?') == std::string::npos ? '?' : '&';
  for (std::string cursor = from ? fmt::format("&cursor={}", *from) : ""; count > 0;) {
    const Json page =
        get(fmt::format("{}{}limit={}{}", path, separator, std::min(count, limits::page_items), cursor));
    for (const Json& item : list_of(page, name)) {
      if (!visit(item) || --count == 0) return;
    }
    if (list_of(page, name).empty() || field_of(page, "next").is_null()) return;
    cursor = "&cursor=" + cursor_in(page);
  }
}

OrProblem<std::vector<Event>> Session::simulate(const ledger::Simulation& simulation) {
  Json request =
      ledger::object("sender", simulation.sender.hex(), "calls", ledger::to_json(simulation.calls));
  if (simulation.signer) request["signer"] = simulation.signer->hex();
  const OrProblem<Json> reply = read_reply(http_.post("/v1/simulate", ledger::dump(request)));
  if (!reply) return fail_with(reply.error());
  OrProblem<std::vector<Event>> events = ledger::events_from_json(field_of(*reply, "events"));
  if (!events) bad_field("events");
  return events;
}

Generation Session::generation(GameId game, std::optional<std::uint64_t> number) {
  const Json about = get("/v1/games/" + to_string(game));
  if (!number) number = number_of(about, "generation");
  const Json json = get(fmt::format("/v1/games/{}/generations/{}", to_string(game), *number));

  const int dim = parameters().dim;
  Generation generation{.game = game,
                        .number = *number,
                        .rule = rule_of(about),
                        .board = board_of(json, dim),
                        .entry = number_of(json, "entry")};
  for (const Json& revival : list_of(json, "revived")) {
    const std::uint64_t row = number_of(revival, "row");
    const std::uint64_t col = number_of(revival, "col");
    if (std::max(row, col) >= static_cast<std::uint64_t>(dim)) bad_field("revived");
    generation.revived.push_back({.x = static_cast<int>(col), .y = static_cast<int>(row)});
    generation.entry = number_of(revival, "entry");
  }
  require_in_log(generation);
  return generation;
}

void Session::require_in_log(const Generation& generation) {
  if (generation.entry == 0) {
    const auto games = contract::genesis_state(parameters().dim).games;
    const auto start = games.find(generation.game);
    if (start != games.end() &&
        start->second == contract::Game{generation.rule, generation.number, generation.board})
      return;
  } else {
    const Hash hash = contract::hash_of(generation.board);
    for (const Event& event : entry(generation.entry).receipt.events) {
      if (event.game == generation.game && event.generation == generation.number && event.board_hash == hash)
        return;
    }
  }
  throw false_answer(http_.url(),
                     fmt::format("shows a board for generation {} that is not the one in its signed log",
                                 generation.number));
}

std::string Session::entry_text(std::uint64_t index) {
  std::string text = text_of(get(fmt::format("/v1/entries/{}", index)), "text");
  log_.require_logged(index, text, "the text that it sent");
  return text;
}

ledger::Entry Session::read_entry(std::uint64_t index, const std::string& text) {
  ledger::require_known_version(index, text);
  Result<ledger::Entry> entry = ledger::parse_entry(index, text);
  if (!entry) {
    throw Distrust(fmt::format("{} signed an entry that is no transaction: entry {}: {}\n{}", http_.url(),
                               index, entry.error().detail, keep_evidence({proof(index)}).message));
  }
  return std::move(*entry);
}

}  // namespace client
