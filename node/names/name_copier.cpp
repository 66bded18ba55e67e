#include "node/names/name_copier.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/api/session.hpp"

namespace node {

NameCopier::NameCopier(Context& node, Names& names) : names_(names), node_(node) {
  worker_.start([this] { return step(); });
}

Worker::Next NameCopier::step() {
  for (const std::string& url : node_.role->name_sources()) {
    Source& source = sources_[url];
    if (Clock::now() < source.next_copy) continue;
    Clock::duration pause = 2s;
    try {
      if (!source.http)
        source.http.emplace(url, client::Http::Options{
                                     .timeout = 2s, .stop = worker_.stop_token(), .way = node_.role->way()});
      pause = copy_page(source);
    } catch (const std::runtime_error&) {
      source.http.reset();  // The role already reports a source that cannot be reached.
    }
    source.next_copy = Clock::now() + pause;
  }
  return Worker::after(100ms);
}

NameCopier::Clock::duration NameCopier::copy_page(Source& source) {
  // One URL may lead to several members, whose serial numbers differ slightly. So read everything again
  // hourly.
  if (Clock::now() >= source.next_full_pass) {
    source.cursor = 0;
    source.next_full_pass = Clock::now() + 1h;
  }
  const client::Http::Reply reply =
      source.http->get(fmt::format("/v1/names/changes?limit={}&cursor={}", limits::page_items, source.cursor),
                       limits::body_bytes);
  if (reply.status == 404) return 30s;

  const Json page = ledger::parse_json(reply.body).value_or(Json());
  std::vector<Naming> fresh;
  std::uint64_t cursor = source.cursor;
  for (const Json& change : client::field_of(page, "changes")) {
    cursor = client::number_of(change, "serial") + 1;
    Result<Naming> naming = ledger::naming_or_takedown_from_json(change);
    if (naming && should_copy(*naming)) fresh.push_back(std::move(*naming));
  }
  if (!fresh.empty() && !names_.merge(fresh)) return 2s;
  source.cursor = cursor;
  return client::field_of(page, "next").is_null() ? 400ms : 0ms;
}

bool NameCopier::should_copy(const Naming& naming) {
  const std::optional<Naming> held = names_.find(naming.sender, naming.game).value_or(std::nullopt);
  if (held && !naming.supersedes(*held)) return false;
  return node_.lineage.has_had(naming.ledger) && naming.is_valid_or_takedown();
}

}  // namespace node
