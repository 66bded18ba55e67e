#pragma once

// Which entry and which state record would prove an object of the API. Objects are recognised by their
// fields, so every route that shows one can bring its proof.

#include <nlohmann/json.hpp>

#include "ledger/state/record.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Visits the items of a page or a batch, or else the reply itself.
template <typename Visitor>
void for_each_object(const Json& reply, const Visitor& visit) {
  const bool is_list = (reply.contains("next") || reply.contains("results")) && reply.front().is_array();
  if (!is_list) return visit(reply);
  for (const Json& item : reply.front()) visit(item);
}

[[nodiscard]] inline std::optional<std::uint64_t> entry_shown_by(const Json& object) {
  if (object.contains("revived") && !object["revived"].empty())
    return entry_shown_by(object["revived"].back());
  for (const char* name : {"entry", "index"}) {
    if (object.contains(name) && object[name].is_number()) return object[name].get<std::uint64_t>();
  }
  return std::nullopt;
}

[[nodiscard]] inline std::optional<ledger::Subject> record_shown_by(const Json& object) {
  // The first field is the record's kind and holds its key. The second tells it from a mere mention.
  for (const auto& [kind, field] : {std::pair{"account", "nonce"}, {"token", "owner"}, {"game", "rule"}}) {
    if (!object.contains(kind) || !object.contains(field)) continue;
    const Json& key = object[kind];
    return ledger::Subject::parse(std::string(kind) + ' ' +
                                  (key.is_string() ? key.get<std::string>() : ledger::dump(key)));
  }
  return std::nullopt;
}

}  // namespace node
