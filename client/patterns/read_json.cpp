#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/patterns/readers.hpp"
#include "ledger/base/json.hpp"

namespace client::patterns {
namespace {

/// The first value with this key, nearest the top.
const ledger::Json* find_key(const ledger::Json& json, const char* key) {
  if (!json.is_structured()) return nullptr;
  if (json.contains(key)) return &json[key];
  for (const ledger::Json& child : json) {
    if (const ledger::Json* found = find_key(child, key)) return found;
  }
  return nullptr;
}

}  // namespace

void read_json_object(FileLine start, Reading& reading) {
  const auto json = ledger::parse_json(start.onward());
  if (!json) start.fail(fmt::format("cannot read the JSON object: {}", json.error()));
  const ledger::Json* rows = find_key(*json, "rows");
  if (rows == nullptr || !rows->is_array()) start.fail("this JSON object holds no list of \"rows\"");

  // Blank lines ahead of the list make its errors name the object's line.
  const std::string text = std::string(start.number() - 1, '\n') + ledger::dump(*rows);
  FileLine list(text);
  while (list.number() < start.number()) list.advance();
  read_numbers(list, reading);

  const ledger::Json* rule = find_key(*json, "rule");
  if (rule != nullptr && rule->is_string()) reading.set_rule(start, rule->get<std::string>());
}

}  // namespace client::patterns
