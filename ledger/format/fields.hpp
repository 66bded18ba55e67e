#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ledger/base/json.hpp"
#include "ledger/format/vocabulary.hpp"

namespace ledger {

[[nodiscard]] inline std::optional<std::uint64_t> number_from(const Json& json) {
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() > limits::max_number) return std::nullopt;
  return json.get<std::uint64_t>();
}

[[nodiscard]] inline std::optional<std::string_view> string_from(const Json& json) {
  if (!json.is_string()) return std::nullopt;
  return json.get_ref<const std::string&>();
}

[[nodiscard]] inline std::optional<GameId> game_id_from(const Json& json) {
  if (string_from(json) == "infinite") return GameId::infinite;
  const auto index = number_from(json);
  return index ? std::optional(contract::creator_game(*index)) : std::nullopt;
}

/// Reads the members of a JSON object. After an error it returns defaults; `finish` reports the first one.
class Fields {
 public:
  explicit Fields(const Json& json) : json_(json) {
    known_.reserve(8);
    if (!json.is_object()) error_ = "it must be a JSON object";
  }

  [[nodiscard]] bool has(std::string_view key) const { return json_.contains(key); }

  std::uint64_t number(std::string_view key) {
    return read(key, number_from, "a whole number from 0 to 2^53-1, without quotes, fraction or exponent");
  }
  std::optional<std::uint64_t> number_if_present(std::string_view key) {
    return has(key) ? std::optional(number(key)) : std::nullopt;
  }
  std::string_view string(std::string_view key) { return read(key, string_from, "a string"); }
  GameId game(std::string_view key) {
    return read(key, game_id_from, "\"infinite\" or a Creator game's number");
  }
  bool boolean(std::string_view key) {
    const auto convert = [](const Json& json) {
      return json.is_boolean() ? std::optional(json.get<bool>()) : std::nullopt;
    };
    return read(key, convert, "true or false");
  }
  life::Rule rule(std::string_view key) {
    const auto convert = [](const Json& json) {
      return life::parse_protocol_rule(string_from(json).value_or(""));
    };
    return read(key, convert,
                "a rule such as B3/S23, with ascending digits and at most a V or an H after them");
  }
  contract::KeyRole role(std::string_view key) {
    const auto convert = [](const Json& json) {
      return contract::parse_role(string_from(json).value_or(""));
    };
    return read(key, convert, "owner, full or play");
  }
  template <typename Bytes>
  Bytes hex(std::string_view key) {
    static const std::string form = fmt::format("{} lower-case hex digits", 2 * Bytes::size);
    const auto convert = [](const Json& json) { return Bytes::parse(string_from(json).value_or("")); };
    return read(key, convert, form.c_str());
  }
  template <typename Bytes>
  std::optional<Bytes> hex_if_present(std::string_view key) {
    return has(key) ? std::optional(hex<Bytes>(key)) : std::nullopt;
  }
  template <typename Value>
  Value nested(std::string_view key, Result<Value> (*convert)(const Json&)) {
    const Json* member = find(key);
    if (member == nullptr) return {};
    Result<Value> value = convert(*member);
    if (value) return std::move(*value);
    fail(value.error().detail);
    return {};
  }

  void fail(std::string error) {
    if (error_.empty()) error_ = std::move(error);
  }

  void refuse_other_keys() {
    if (!error_.empty() || known_.size() == json_.size()) return;
    for (const auto& [key, value] : json_.get_ref<const Json::object_t&>()) {
      if (std::ranges::find(known_, key) == known_.end())
        fail(fmt::format("\"{:.40}\" is not a known key", key));
    }
  }

  template <typename Value>
  Result<Value> finish(Value value) const {
    if (!error_.empty()) return refuse(Code::malformed, error_);
    return value;
  }

 private:
  const Json* find(std::string_view key) {
    if (!error_.empty()) return nullptr;
    known_.emplace_back(key);
    const auto member = json_.find(key);
    if (member != json_.end() && !member->is_discarded()) return &*member;
    fail(fmt::format("\"{}\" is {}", key, member == json_.end() ? "missing" : "repeated"));
    return nullptr;
  }

  template <typename Convert,
            typename Value = typename std::invoke_result_t<Convert, const Json&>::value_type>
  Value read(std::string_view key, Convert convert, const char* expected) {
    const Json* member = find(key);
    const std::optional<Value> value = member != nullptr ? convert(*member) : std::nullopt;
    if (!value) fail(fmt::format("\"{}\" must be {}", key, expected));
    return value.value_or(Value{});
  }

  const Json& json_;
  std::vector<std::string_view> known_;
  std::string error_;
};

}  // namespace ledger
