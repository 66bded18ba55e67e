// Finds the board in a JSON object, and hands it to the reader of tables.

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "client/patterns/field.hpp"
#include "client/patterns/readers.hpp"
#include "ledger/base/json.hpp"

namespace client::patterns {
namespace {

using ledger::Json;

/// Puts numbers in quotes, since a row integer may have more digits than a parser keeps. That lets NaN and
/// bare keys through as well. A comma before a closing bracket goes.
std::string with_numbers_as_text(std::string_view json) {
  constexpr std::string_view punctuation = "{}[]:,\" \t\n";
  std::string text;
  while (!json.empty()) {
    std::size_t length = 1;
    if (json[0] == '"') {
      while (length < json.size() && json[length] != '"') length += json[length] == '\\' ? 2 : 1;
      text += json.substr(0, ++length);
    } else if (punctuation.find(json[0]) == npos) {
      std::string word(json.substr(0, length = json.find_first_of(punctuation)));
      std::erase(word, '\'');
      text += word == "null" ? word : fmt::format("\"{}\"", word);
    } else if (json[0] != ',' ||
               !has_any_of(json.substr(std::min(json.find_first_not_of(blanks, 1), json.size()), 1), "]}")) {
      text += json[0];
    }
    json.remove_prefix(std::min(length, json.size()));
  }
  return text;
}

/// The first value of that type with this key, nearest the top.
const Json* find_key(const Json& json, const char* key, Json::value_t type) {
  if (!json.is_structured()) return nullptr;
  if (json.contains(key) && json[key].type() == type) return &json[key];
  for (const Json& child : json) {
    if (const Json* found = find_key(child, key, type)) return found;
  }
  return nullptr;
}

struct NamedList {
  std::string key;
  const Json* items = nullptr;
};

/// Lists of lists or of objects, and lists of three or more values.
void gather_lists(const std::string& key, const Json& json, std::vector<NamedList>& lists) {
  if (json.is_object()) {
    for (const auto& member : json.items()) gather_lists(member.key(), member.value(), lists);
  }
  if (!json.is_array() || json.empty()) return;
  const auto is_value = [](const Json& item) {
    return !item.is_string() || !Field(item.get<std::string>()).is(Field::Kind::word);
  };
  if (json[0].is_structured() || (json.size() >= 3 && std::ranges::any_of(json, is_value)))
    lists.push_back({key, &json});
}

NamedList find_board(const FileLine& line, const Json& json) {
  for (const char* key : {"rows", "cells", "board", "grid", "data"}) {
    if (const Json* list = find_key(json, key, Json::value_t::array)) return {key, list};
  }
  std::vector<NamedList> lists;
  gather_lists("", json, lists);
  if (lists.empty())
    line.fail("this JSON object holds no list of \"rows\", nor any other that could be a board");
  if (lists.size() == 1) return lists[0];
  line.fail(fmt::format("the board may be {} or {}. Call it \"rows\"", excerpt(lists[0].key),
                        excerpt(lists[1].key)));
}

/// Objects become rows under a header, and a flat list of cells is folded at the width that stands beside it.
Json as_rows(const NamedList& board, const Json& document) {
  const Json& list = *board.items;
  Json rows = Json::array();
  if (!list.empty() && list[0].is_object()) {
    rows.push_back(Json::array());
    for (const auto& member : list[0].items()) rows[0].push_back(member.key());
    for (const Json& item : list) {
      Json row = Json::array();
      for (const Json& key : rows[0])
        row.push_back(item.contains(key) ? item[key.get<std::string>()] : Json());
      rows.push_back(std::move(row));
    }
    return rows;
  }
  if (board.key == "rows") return list;
  const Json* const stated = find_key(document, "width", Json::value_t::string);
  const auto width =
      static_cast<std::size_t>(stated != nullptr ? Field(stated->get<std::string>()).value : 0);
  const auto is_cell = [](const Json& item) {
    return item.is_string() && Field(item.get<std::string>()).is_cell();
  };
  if (width < 2 || list.size() <= width || list.size() % width != 0 || !std::ranges::all_of(list, is_cell))
    return list;
  for (std::size_t i = 0; i < list.size(); ++i) rows[i / width].push_back(list[i]);
  return rows;
}

}  // namespace

void read_json_object(FileLine start, Reading& reading) {
  const auto json = ledger::parse_json(with_numbers_as_text(start.onward()));
  if (!json) {
    const auto as_written = ledger::parse_json(start.onward());
    start.fail(
        fmt::format("cannot read the JSON object: {}", as_written ? json.error() : as_written.error()));
  }
  const NamedList board = find_board(start, *json);
  const std::string text = as_rows(board, *json).dump(-1, ' ', false, Json::error_handler_t::replace);
  read_table(FileLine(text, start.number()), reading);
  reading.pattern.read_as +=
      board.key.empty() ? " in JSON" : fmt::format(" in JSON, under {}", excerpt(board.key));

  if (const Json* rule = find_key(*json, "rule", Json::value_t::string))
    reading.set_rule(start, rule->get<std::string>());
}

}  // namespace client::patterns
