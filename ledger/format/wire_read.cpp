#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ledger/format/fields.hpp"
#include "ledger/format/wire.hpp"

namespace ledger {
namespace {

template <typename Item>
Result<std::vector<Item>> list_from_json(const Json& json, std::string_view noun,
                                         Result<Item> (*convert)(const Json&)) {
  if (!json.is_array()) return refuse(Code::malformed, fmt::format("\"{}s\" must be a list", noun));
  std::vector<Item> items;
  items.reserve(json.size());
  for (const Json& element : json) {
    Result<Item> item = convert(element);
    if (!item)
      return refuse(Code::malformed, fmt::format("{} {}: {}", noun, items.size(), item.error().detail));
    items.push_back(std::move(*item));
  }
  return items;
}

Result<contract::Row> row_from_json(const Json& json) {
  if (const auto number = number_from(json)) return contract::Row{{*number}};
  if (const auto row = contract::parse_row(string_from(json).value_or(""))) return *row;
  return refuse(Code::malformed, "it must be a whole number below 2^53, or a decimal string below 2^256");
}

Call read_call(Fields& fields) {
  const std::string_view name = fields.string("call");
  if (name == "evolve") return contract::Evolve{fields.game("game")};
  if (name == "give_life")
    return contract::GiveLife{fields.number("token"), fields.number("row"), fields.number("col")};
  if (name == "send_token") return contract::SendToken{fields.number("token"), fields.hex<Account>("to")};
  if (name == "send_credits")
    return contract::SendCredits{fields.number("amount"), fields.hex<Account>("to")};
  if (name == "spawn") {
    return contract::Spawn{fields.has("rule") ? fields.rule("rule") : life::Rule{},
                           fields.nested("rows", rows_from_json)};
  }
  if (name == "expect") {
    contract::Expect call{fields.game("game"), fields.number("generation")};
    if (fields.has("board_hash")) call.board_hash = fields.hex<Hash>("board_hash");
    return call;
  }
  fields.fail("\"call\" must be evolve, give_life, spawn, expect, send_token or send_credits");
  return {};
}

Result<Call> call_from_json(const Json& json) {
  Fields fields(json);
  Call call = read_call(fields);
  fields.refuse_other_keys();
  return fields.finish(std::move(call));
}

Result<std::vector<Call>> calls_from_json(const Json& json) {
  if (json.is_array() && (json.empty() || json.size() > limits::transaction_calls)) {
    return refuse(Code::malformed,
                  fmt::format("\"calls\" must hold 1 to {} calls", limits::transaction_calls));
  }
  return list_from_json(json, "call", call_from_json);
}

Result<Event> event_from_json(const Json& json) {
  Fields fields(json);
  const std::string_view name = fields.string("event");
  for (const Event::Kind kind : {Event::Kind::evolved, Event::Kind::revived, Event::Kind::spawned}) {
    if (name != name_of(kind)) continue;
    return fields.finish(
        Event{kind, fields.game("game"), fields.number("generation"), fields.hex<Hash>("board_hash")});
  }
  return refuse(Code::malformed, "\"event\" must be evolved, revived or spawned");
}

}  // namespace

Result<SignedTransaction> transaction_from_json(const Json& json) {
  Fields fields(json);
  SignedTransaction transaction{{.ledger = fields.hex<Hash>("ledger"),
                                 .sender = fields.hex<Account>("sender"),
                                 .nonce = fields.number("nonce"),
                                 .expires_ms = fields.number_if_present("expires"),
                                 .calls = fields.nested("calls", calls_from_json)},
                                fields.hex<Signature>("signature")};
  fields.refuse_other_keys();
  return fields.finish(std::move(transaction));
}

Result<Simulation> simulation_from_json(const Json& json) {
  Fields fields(json);
  Simulation simulation{fields.hex<Account>("sender"), fields.nested("calls", calls_from_json)};
  fields.refuse_other_keys();
  return fields.finish(std::move(simulation));
}

Result<std::vector<contract::Row>> rows_from_json(const Json& json) {
  // Each row takes at least two bytes of the signed text.
  if (json.is_array() && (json.empty() || json.size() > limits::transaction_bytes / 2)) {
    return refuse(Code::malformed, "\"rows\" must hold one integer for each row of the board");
  }
  return list_from_json(json, "row", row_from_json);
}

Result<std::vector<Event>> events_from_json(const Json& json) {
  return list_from_json(json, "event", event_from_json);
}

Result<Receipt> receipt_from_json(const Json& json) {
  Fields fields(json);
  return fields.finish(Receipt{fields.hex<Hash>("id"), fields.number("index"), fields.number("time"),
                               fields.boolean("duplicate"), fields.nested("events", events_from_json)});
}

std::optional<Problem> problem_from_json(const Json& json) {
  Fields fields(json);
  const std::string_view name = fields.string("code");
  for (const Problem::Cause cause : all_causes()) {
    if (name != name_of(cause)) continue;
    Problem problem(cause, std::string(fields.string("detail")), fields.number_if_present("retry_after_ms"));
    problem.call = fields.number_if_present("call");
    problem.expected = fields.number_if_present("expected");
    if (fields.finish(true)) return problem;
  }
  return std::nullopt;
}

}  // namespace ledger
