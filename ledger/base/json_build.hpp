#pragma once

// Builds JSON without nlohmann's brace syntax, which copies each member and then guesses the type.

#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "ledger/base/json.hpp"

namespace ledger {

inline void add_members(Json::object_t& /*members*/) {}

template <typename Value, typename... More>
void add_members(Json::object_t& members, const char* key, Value&& value, More&&... more) {
  members.emplace_back(key, std::forward<Value>(value));
  add_members(members, std::forward<More>(more)...);
}

/// `object("a", 1, "b", 2)`. The keys must differ.
template <typename... KeysAndValues>
[[nodiscard]] Json object(KeysAndValues&&... keys_and_values) {
  Json json(Json::value_t::object);
  auto& members = json.get_ref<Json::object_t&>();
  // Growing would copy every member deeply, so leave room for one more.
  members.reserve(sizeof...(keys_and_values) / 2 + 1);
  add_members(members, std::forward<KeysAndValues>(keys_and_values)...);
  return json;
}

template <typename Value>
[[nodiscard]] Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename Items, typename Convert>
[[nodiscard]] Json array_of(const Items& items, Convert convert) {
  Json json(Json::value_t::array);
  auto& elements = json.get_ref<Json::array_t&>();
  elements.reserve(items.size());
  for (const auto& item : items) elements.emplace_back(convert(item));
  return json;
}

}  // namespace ledger
