#include "client/api/proofs.hpp"

namespace client {
namespace {

Hash hash_in(const Json& hex, const char* field) {
  const auto hash = hex.is_string() ? Hash::parse(hex.get_ref<const std::string&>()) : std::nullopt;
  if (!hash) bad_field(field);
  return *hash;
}

std::vector<Hash> path_in(const Json& proof) {
  std::vector<Hash> path;
  for (const Json& hash : list_of(proof, "path")) path.push_back(hash_in(hash, "path"));
  return path;
}

std::string text_or_empty(const Json& json, const char* key) {
  return json.contains(key) && !json[key].is_null() ? text_of(json, key) : "";
}

}  // namespace

Proofs Proofs::parse(const Json& json) {
  Proofs proofs{.checkpoint = text_of(json, "checkpoint"),
                .seal = text_or_empty(json, "seal"),
                .policy = text_or_empty(json, "policy")};
  // Each proof gets a copy of the checkpoint, so a short reply could otherwise take much memory and time.
  for (const char* name : {"entries", "prefixes", "records"}) {
    const std::size_t count = list_of(json, name).size();
    if (count > 2 * limits::page_items || count * proofs.checkpoint.size() > limits::reply_bytes)
      bad_field(name);
  }
  for (const Json& entry : json["entries"]) {
    if (entry.is_null()) continue;
    const std::uint64_t index = number_of(entry, "index");
    proofs.entries[index] = {text_of(entry, "text"), index, path_in(entry), proofs.checkpoint};
  }
  for (const Json& prefix : json["prefixes"]) {
    const ledger::TreeHead head{number_of(prefix, "size"), hash_in(field_of(prefix, "root"), "root")};
    proofs.prefixes[head.size] = {head, path_in(prefix), proofs.checkpoint};
  }
  for (const Json& record : json["records"]) {
    if (!record.is_string()) bad_field("records");
    proofs.records.push_back(record.get<std::string>());
  }
  const Json tiles = json.value("tiles", Json::object());
  for (const auto& [path, unused] : tiles.items()) {
    std::optional<std::string> bytes = ledger::from_base64(text_of(tiles, path.c_str()));
    if (!bytes) bad_field("tiles");
    proofs.tiles[path] = std::move(*bytes);
  }
  return proofs;
}

Json fetch_proofs(Http& http, const std::string& query, bool is_first_request) try {
  OrProblem<Json> reply = read_json(http, "/v1/proofs?" + query);
  if (!reply && (reply.error().is(RequestError::not_found) || reply.error().is(Code::malformed))) {
    throw BadInput(
        "{} does not give proofs with its replies ({}). Its release is older than this client's: ask its "
        "operator to upgrade it, or use the client of that release. 'lifeledger audit' and 'export' still "
        "work",
        http.url(), reply.error().detail);
  }
  return json_or_throw(std::move(reply));
} catch (const IoError& error) {
  if (!is_first_request) throw;
  throw IoError("{}\nIs a node running there? Name another with --node URL.", error.what());
}

}  // namespace client
