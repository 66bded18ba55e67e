#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ledger/format/wire.hpp"

namespace ledger {
namespace {

std::optional<std::uint64_t> number_in(const Json& json) {
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() > limits::max_number) return std::nullopt;
  return json.get<std::uint64_t>();
}

std::optional<std::string_view> string_in(const Json& json) {
  if (!json.is_string()) return std::nullopt;
  return json.get_ref<const std::string&>();
}

std::optional<GameId> game_in(const Json& json) {
  if (string_in(json) == "infinite") return GameId::infinite;
  const auto index = number_in(json);
  return index ? std::optional(contract::creator_game(*index)) : std::nullopt;
}

/// Reads an object's members. After a fault it gives defaults, and `finish` reports the first fault.
class Fields {
 public:
  explicit Fields(const Json& json) : json_(json) {
    if (!json.is_object()) fault_ = "it must be a JSON object";
  }

  [[nodiscard]] bool has(const char* key) const { return json_.contains(key); }

  std::uint64_t number(const char* key) {
    return read(key, number_in, "a whole number from 0 to 2^53-1, without quotes, fraction or exponent");
  }
  std::optional<std::uint64_t> number_if_present(const char* key) {
    return has(key) ? std::optional(number(key)) : std::nullopt;
  }
  std::string_view string(const char* key) { return read(key, string_in, "a string"); }
  GameId game(const char* key) { return read(key, game_in, "\"infinite\" or a Creator game's number"); }
  bool boolean(const char* key) {
    const auto convert = [](const Json& json) {
      return json.is_boolean() ? std::optional(json.get<bool>()) : std::nullopt;
    };
    return read(key, convert, "true or false");
  }
  life::Rule rule(const char* key) {
    const auto convert = [](const Json& json) {
      return life::parse_protocol_rule(string_in(json).value_or(""));
    };
    return read(key, convert,
                "a rule such as B3/S23, with ascending digits and at most a V or an H after them");
  }
  template <typename Bytes>
  Bytes hex(const char* key) {
    const auto convert = [](const Json& json) { return Bytes::parse(string_in(json).value_or("")); };
    return read(key, convert, Bytes::size == 32 ? "64 lower-case hex digits" : "128 lower-case hex digits");
  }
  template <typename Value>
  Value nested(const char* key, Result<Value> (*convert)(const Json&)) {
    const Json* member = find(key);
    if (member == nullptr) return {};
    Result<Value> value = convert(*member);
    if (value) return std::move(*value);
    fail(value.error().detail);
    return {};
  }

  void fail(std::string fault) {
    if (fault_.empty()) fault_ = std::move(fault);
  }

  void refuse_other_keys() {
    if (!fault_.empty() || known_.size() == json_.size()) return;
    for (const auto& [key, value] : json_.get_ref<const Json::object_t&>()) {
      if (std::ranges::find(known_, key) == known_.end())
        fail(fmt::format("\"{:.40}\" is not a known key", key));
    }
  }

  template <typename Value>
  Result<Value> finish(Value value) const {
    if (!fault_.empty()) return refuse(Code::malformed, fault_);
    return value;
  }

 private:
  const Json* find(const char* key) {
    if (!fault_.empty()) return nullptr;
    known_.emplace_back(key);
    const auto member = json_.find(key);
    if (member != json_.end() && !member->is_discarded()) return &*member;
    fail(fmt::format("\"{}\" is {}", key, member == json_.end() ? "missing" : "repeated"));
    return nullptr;
  }

  template <typename Convert,
            typename Value = typename std::invoke_result_t<Convert, const Json&>::value_type>
  Value read(const char* key, Convert convert, const char* expected) {
    const Json* member = find(key);
    const std::optional<Value> value = member != nullptr ? convert(*member) : std::nullopt;
    if (!value) fail(fmt::format("\"{}\" must be {}", key, expected));
    return value.value_or(Value{});
  }

  const Json& json_;
  std::vector<std::string_view> known_;
  std::string fault_;
};

template <typename Item>
Result<std::vector<Item>> list_from_json(const Json& json, std::string_view noun,
                                         Result<Item> (*convert)(const Json&)) {
  if (!json.is_array()) return refuse(Code::malformed, fmt::format("\"{}s\" must be a list", noun));
  std::vector<Item> items;
  for (const Json& element : json) {
    Result<Item> item = convert(element);
    if (!item)
      return refuse(Code::malformed, fmt::format("{} {}: {}", noun, items.size(), item.error().detail));
    items.push_back(std::move(*item));
  }
  return items;
}

Result<contract::Row> row_from_json(const Json& json) {
  if (const auto number = number_in(json)) return contract::Row{{*number}};
  if (const auto row = contract::parse_row(string_in(json).value_or(""))) return *row;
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
    problem.expected_nonce = fields.number_if_present("expected");
    if (fields.finish(true)) return problem;
  }
  return std::nullopt;
}

}  // namespace ledger
