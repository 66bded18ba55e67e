// GET /v1/proofs returns many proofs under one checkpoint and one seal, which saves the client round trips
// and signature checks.

#include <set>

#include "client/api/gzip.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/log/tile_tree.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/routes.hpp"

namespace node {

namespace {

Json hashes_json(const std::vector<Hash>& hashes) {
  return ledger::array_of(hashes, [](const Hash& hash) { return hash.hex(); });
}

/// An entry is identified by its index, or as `game:generation` for the entry that produced that generation.
std::optional<std::uint64_t> entry_named(const ledger::Indexes& indexes, std::string_view name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos) return number_named(name, "each of ?entries=");
  const std::uint64_t number = number_named(name.substr(colon + 1), "a generation");
  const auto game = indexes.game_record(game_id_named(name.substr(0, colon)));
  const auto generation = game ? indexes.generation_record(*game, number) : std::nullopt;
  return generation ? std::optional(generation->entry) : std::nullopt;
}

/// Returns no proofs while the state for the published seal is unavailable.
std::vector<ledger::StateProof> prove_records(const Services& services, const Request& request) {
  std::vector<ledger::Subject> subjects;
  for (const std::string_view name : list_parameter(request, "records", limits::proofs_of_a_kind)) {
    auto subject = ledger::Subject::parse(name);
    if (!subject)
      throw Rejection(Code::malformed, "each of ?records= must be a record's first two fields, as 'token 5'");
    subjects.push_back(std::move(*subject));
  }
  if (subjects.empty()) return {};
  return services.seals.published().prove(subjects).value_or(std::vector<ledger::StateProof>());
}

Json prove_prefixes(ledger::TileTree& tree, const std::set<std::uint64_t>& sizes) {
  Json proved = Json::array();
  for (const std::uint64_t size : sizes) {
    if (size == 0 || size > tree.head().size) continue;
    proved.push_back(ledger::object("size", size, "root", tree.frontier(size).root().hex(), "path",
                                    hashes_json(tree.prove_prefix(size))));
  }
  return proved;
}

Response get_proofs(const Services& services, const Request& request) {
  // Read the seal first, so that the log is at least as new. The seal can be ahead only after a restore.
  std::vector<ledger::StateProof> records = prove_records(services, request);
  auto seal = records.empty() ? services.seals.published().seal() : std::make_shared<Seal>(records[0].seal);
  auto view = services.store.view();
  const std::string checkpoint = view.log.checkpoint();
  const ledger::TreeHead head = ledger::peek_checkpoint(checkpoint).value();
  if (seal && seal->head.size > head.size) {
    seal.reset();
    records.clear();
  }

  std::set<std::uint64_t> sizes;
  for (const std::string_view size : list_parameter(request, "prefixes", limits::proofs_of_a_kind))
    sizes.insert(number_named(size, "each of ?prefixes="));
  if (seal) sizes.insert(seal->head.size);

  Json entries = Json::array();
  std::size_t text_bytes = 0;
  for (const std::string_view name : list_parameter(request, "entries", limits::proofs_of_a_kind)) {
    if (text_bytes > limits::page_bytes) break;
    const std::optional<std::uint64_t> index = entry_named(view.indexes, name);
    const auto text = index && *index < head.size ? view.log.entry_text(*index) : std::nullopt;
    text_bytes += text ? text->size() : 0;
    entries.push_back(text ? ledger::object("index", *index, "text", *text) : Json());
  }
  Json prefixes = view.log.read_tree(head, [&](ledger::TileTree& tree) {
    for (Json& entry : entries) {
      if (!entry.is_null()) entry["path"] = hashes_json(tree.prove(entry["index"].get<std::uint64_t>()));
    }
    return prove_prefixes(tree, sizes);
  });

  Response response = json_response(ledger::object(
      "checkpoint", checkpoint, "seal", seal ? Json(seal->text()) : Json(), "prefixes", std::move(prefixes),
      "entries", std::move(entries), "records",
      ledger::array_of(records, [](const ledger::StateProof& proof) { return proof.text_before_seal(); })));
  // This compresses well, because proofs of nearby entries share most of their hashes.
  const bool is_gzipped = accepts_gzip(request);
  if (is_gzipped) response.body = client::gzip(response.body);
  return with_encoding(std::move(response), is_gzipped);
}

}  // namespace

void add_proofs_route(Router& router, const Services& services) {
  router.get("/v1/proofs", {"entries", "records", "prefixes"}, with_damage_alarm(services, get_proofs));
}

}  // namespace node
