// Proofs under one checkpoint and one seal, which save the client round trips and signature checks.
// GET /v1/proofs gives them together with the replies to other reads, and a receipt can bring its own.

#include <map>
#include <set>

#include "client/api/gzip.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"
#include "ledger/log/tile_tree.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/routes.hpp"
#include "node/routes/shown.hpp"

namespace node {
namespace {

using ledger::Tile;

struct Wanted {
  /// The size of the newest checkpoint that the client has.
  std::optional<std::uint64_t> seen;
  std::set<std::string_view> extras;
  /// An empty one stands for a generation that does not exist.
  std::vector<std::optional<std::uint64_t>> entries;
  std::vector<ledger::Subject> records;
  std::set<std::uint64_t> prefixes;

  /// Adds what a successful reply shows, as far as `?with=` asks for it. A record of the sealed state does
  /// not prove a past value, so such a reply gets none.
  void add_shown_in(const std::string& reply, bool is_past = false) {
    if (!extras.contains("entries") && !extras.contains("records")) return;
    for_each_object(Json::parse(reply), [&](const Json& object) {
      if (extras.contains("entries") && entries.size() < limits::page_items) {
        if (const auto entry = entry_shown_by(object)) entries.push_back(entry);
      }
      if (extras.contains("records") && !is_past && records.size() < limits::page_items) {
        if (auto record = record_shown_by(object)) records.push_back(std::move(*record));
      }
    });
  }
};

/// An item is an index, a range of them, or `game:generation` for the entry that produced that generation.
void add_entries_named(const Services& services, std::string_view name, Wanted& wanted) {
  if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
    const std::uint64_t number = number_named(name.substr(colon + 1), "a generation");
    const auto view = services.store.view();
    const auto game = view.indexes.game_record(game_id_named(name.substr(0, colon)));
    const auto generation = game ? view.indexes.generation_record(*game, number) : std::nullopt;
    wanted.entries.push_back(generation ? std::optional(generation->entry) : std::nullopt);
    return;
  }
  const std::size_t dash = name.find('-');
  const std::uint64_t first = number_named(name.substr(0, dash), "each of ?entries=");
  const std::uint64_t last =
      dash == std::string_view::npos ? first : number_named(name.substr(dash + 1), "the end of a range");
  if (first > last || wanted.entries.size() + (last - first) >= limits::page_items) {
    throw Rejection(Code::malformed,
                    "the ranges of ?entries= must ascend, and hold at most {} entries in all",
                    limits::page_items);
  }
  for (std::uint64_t index = first; index <= last; ++index) wanted.entries.emplace_back(index);
}

Wanted wanted_by(const Services& services, const Request& request) {
  Wanted wanted{.seen = number_parameter(request, "seen")};
  for (const std::string_view extra : list_parameter(request, "with", limits::proofs_of_a_kind)) {
    if (extra != "entries" && extra != "records" && extra != "tiles" && extra != "policy")
      throw Rejection(Code::malformed, "each of ?with= must be entries, records, tiles or policy");
    wanted.extras.insert(extra);
  }
  for (const std::string_view name : list_parameter(request, "entries", limits::proofs_of_a_kind))
    add_entries_named(services, name, wanted);
  for (const std::string_view name : list_parameter(request, "records", limits::proofs_of_a_kind)) {
    wanted.records.push_back(well_formed(ledger::Subject::parse(name),
                                         "each of ?records=", "a record's first two fields, as 'token 5'"));
  }
  for (const std::string_view size : list_parameter(request, "prefixes", limits::proofs_of_a_kind))
    wanted.prefixes.insert(number_named(size, "each of ?prefixes="));

  if (wanted.seen) wanted.prefixes.insert(*wanted.seen);
  // A client that has seen nothing needs the founding entries, which name the key.
  if (wanted.seen == 0U) {
    wanted.entries.emplace_back(0);
    if (services.lineage.is_successor()) wanted.entries.emplace_back(services.lineage.founded_at());
    wanted.prefixes.insert(services.lineage.founded_at());
  }
  return wanted;
}

Json hashes_json(const std::vector<Hash>& hashes) {
  return ledger::array_of(hashes, [](const Hash& hash) { return hash.hex(); });
}

Json prove_entries(ledger::StoredLog& log, ledger::TileTree& tree, const Wanted& wanted) {
  // The paths of nearby entries share most of their hashes.
  std::map<std::pair<int, std::uint64_t>, Hash> known;
  const ledger::SubtreeReader subtree = [&](int height, std::uint64_t position) {
    const auto [place, is_new] = known.try_emplace({height, position});
    if (is_new) place->second = tree.subtree(height, position);
    return place->second;
  };
  const std::uint64_t size = tree.head().size;
  Json proved = Json::array();
  std::size_t text_bytes = 0;
  for (const std::optional<std::uint64_t>& index : wanted.entries) {
    if (text_bytes > limits::page_bytes) break;
    const auto text = index && *index < size ? log.entry_text(*index) : std::nullopt;
    text_bytes += text ? text->size() : 0;
    proved.push_back(text ? ledger::object("index", *index, "text", *text, "path",
                                           hashes_json(ledger::prove_inclusion(subtree, *index, size)))
                          : Json());
  }
  return proved;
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

Json changed_last_tiles(ledger::TileTree& tree, std::uint64_t seen) {
  const std::vector<Tile> held = Tile::last_of_each_level(seen <= tree.head().size ? seen : 0);
  Json tiles = Json::object();
  for (const Tile& tile : Tile::last_of_each_level(tree.head().size)) {
    if (std::ranges::count(held, tile) == 0) tiles[tile.path()] = ledger::to_base64(tree.bytes_of(tile));
  }
  return tiles;
}

Json prove(const Services& services, Wanted wanted) {
  // Read the seal first, so that the log is at least as new. The seal can be ahead only after a restore.
  // There are no state proofs while the state for the published seal is unavailable.
  std::vector<ledger::StateProof> records;
  if (!wanted.records.empty()) records = services.seals.published().prove(wanted.records).value_or(records);
  auto seal = records.empty() ? services.seals.published().seal() : std::make_shared<Seal>(records[0].seal);
  auto view = services.store.view();
  const std::string checkpoint = view.log.checkpoint();
  const ledger::TreeHead head = ledger::peek_checkpoint(checkpoint).value();
  if (seal && seal->head.size > head.size) {
    seal.reset();
    records.clear();
  }
  if (seal) wanted.prefixes.insert(seal->head.size);

  return view.log.read_tree(head, [&](ledger::TileTree& tree) {
    Json proofs = ledger::object(
        "checkpoint", checkpoint, "seal", seal ? Json(seal->text()) : Json(), "prefixes",
        prove_prefixes(tree, wanted.prefixes), "entries", prove_entries(view.log, tree, wanted), "records",
        ledger::array_of(records, [](const ledger::StateProof& proof) { return proof.text_before_seal(); }));
    if (wanted.extras.contains("tiles")) proofs["tiles"] = changed_last_tiles(tree, wanted.seen.value_or(0));
    if (wanted.extras.contains("policy")) proofs["policy"] = ledger::or_null(offered_policy(services));
    return proofs;
  });
}

/// The request for one of `?read=`. Routes that stream, wait, nest or give a file are left out.
Request read_named(const Request& outer, std::string_view target) {
  const std::size_t mark = target.find('?');
  Request read{.method = "GET", .path = std::string(target.substr(0, mark)), .from = outer.from};
  const std::string& path = read.path;
  if (!path.starts_with("/v1/") || path.find('.') != std::string::npos || path.ends_with("/proof") ||
      path == "/v1/proofs" || path == "/v1/events" || path == "/v1/seals/next")
    throw Rejection(Code::malformed,
                    "each ?read= must be a route under /v1/ that gives JSON, other than /v1/proofs");
  if (mark == std::string_view::npos) return read;
  for (const std::string_view pair : ledger::split(target.substr(mark + 1), '&')) {
    const std::string_view name = pair.substr(0, pair.find('='));
    if (!pair.empty()) read.query.emplace(name, pair.substr(std::min(pair.size(), name.size() + 1)));
  }
  return read;
}

/// Answers each `?read=`, in order. Returns the members of `replies`.
std::string answer_reads(const Router& router, const Request& request, Wanted& wanted) {
  const Problem too_large(RequestError::too_large, "this reply does not fit here; ask for it alone");
  std::string replies;
  for (const auto& [name, target] : request.query) {
    if (name != "read") continue;
    Request read = read_named(request, target);
    Response reply = replies.size() > limits::page_bytes ? problem_response(too_large) : router.answer(read);
    if (reply.rest) reply = problem_response(too_large);
    if (reply.status == 200) wanted.add_shown_in(reply.body, read.parameter("at").has_value());
    replies += fmt::format(R"({}{}:{{"status":{},"body":{}}})", replies.empty() ? "" : ",",
                           ledger::dump(target), reply.status, reply.body);
  }
  return replies;
}

/// Requires `object` to be the text of a JSON object that has members.
void add_member(std::string& object, std::string_view name, std::string_view value) {
  object.insert(object.size() - 1, fmt::format(R"(,"{}":{})", name, value));
}

Response compressed(const Request& request, Response response) {
  const bool is_gzipped = accepts_gzip(request);
  if (is_gzipped) response.body = client::gzip(response.body);
  return with_encoding(std::move(response), is_gzipped);
}

Response get_proofs(const Router& router, const Services& services, const Request& request) {
  const std::size_t reads = request.query.count("read");
  if (reads > ledger::reads_per_request)
    throw Rejection(Code::malformed, "give ?read= at most {} times", ledger::reads_per_request);
  // A seal that is published meanwhile could be newer than the replies, and so seem to contradict them.
  constexpr int tries = 3;
  for (int attempt = 1;; ++attempt) {
    const std::uint64_t sealed = services.seals.published().size();
    Wanted wanted = wanted_by(services, request);
    const std::string replies = answer_reads(router, request, wanted);
    std::string body = ledger::dump(prove(services, wanted));
    if (reads > 0 && !wanted.records.empty() && services.seals.published().size() != sealed &&
        attempt < tries)
      continue;
    if (reads > 0) add_member(body, "replies", '{' + replies + '}');
    return compressed(request, json_text_response(std::move(body)));
  }
}

}  // namespace

Router::Handler with_proofs(const Services& services, Response (*write)(const Services&, const Request&)) {
  return with_damage_alarm(services, [write](const Services& own, const Request& request) {
    if (!request.parameter("seen") && !request.parameter("with")) return write(own, request);
    Wanted wanted = wanted_by(own, request);  // A bad parameter is refused before anything is written.
    wanted.extras.insert("entries");
    Response response = write(own, request);
    if (response.status != 200) return response;
    wanted.add_shown_in(response.body);
    add_member(response.body, "proofs", ledger::dump(prove(own, wanted)));
    response.must_be_sent = true;
    return compressed(request, std::move(response));
  });
}

void add_proofs_route(Router& router, const Services& services) {
  router.get("/v1/proofs", {"entries", "records", "prefixes", "seen", "with", "read"},
             with_damage_alarm(services, std::bind_front(get_proofs, std::cref(router))));
}

}  // namespace node
