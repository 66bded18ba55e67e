// What the node says of itself.

#include <algorithm>

#include "ledger/base/json_build.hpp"
#include "ledger/console/command.hpp"
#include "node/routes/routes.hpp"

namespace node {
namespace {

Response get_ledger(const Services& services, const Request& /*request*/) {
  const Role::Status status = services.role.status();
  const std::uint64_t sealed = services.seals.published().size();
  const std::uint64_t judged = services.scores.judged_games();
  auto view = services.store.view();
  const std::uint64_t games = view.state.creator_game_count();
  const ledger::TreeHead head = ledger::peek_checkpoint(view.log.checkpoint()).value();
  // clang-format off
  return json_response(ledger::object("id", services.lineage.id().hex(),
                                      "key", services.lineage.key().text(),
                                      "dim", services.lineage.parameters().dim,
                                      "spawn_cost", services.lineage.parameters().spawn_cost,
                                      "size", head.size,
                                      "root", head.root.hex(),
                                      "sealed", sealed,
                                      "time", now_ms(),
                                      "games", games,
                                      "unscored", games - std::min(judged, games),
                                      "role", services.role.name(),
                                      "leads", status.leads,
                                      "version", ledger::console::version(),
                                      "pace_ms", status.pace_ms,
                                      "pace_wait_ms", status.pace_wait_ms));
  // clang-format on
}

Response get_health(const Services& services, const Request& /*request*/) {
  if (const auto trouble = services.role.status().trouble)
    return problem_response({RequestError::unavailable, *trouble});
  return json_response(
      ledger::object("status", "ok", "role", services.role.name(), "size", services.feed.size()));
}

Response get_metrics(const Services& services, const Request& /*request*/) {
  const PublishedSeal& published = services.seals.published();
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = services.metrics.text(
              {.role = services.role.status(),
               .entries = services.feed.size(),
               .viewers = services.viewers.used(),
               .connections = services.server.connections(),
               .disk_free_bytes = services.disk.free_bytes(),
               .disk_reserve_bytes = services.disk.reserve_bytes(),
               .disk_low = services.disk.shortage().has_value(),
               .sealed = published.size(),
               .seal_age_seconds = static_cast<std::uint64_t>(published.age().count()),
               .cosigners = services.role.status().leads ? services.seals.cosigner_health().gauges()
                                                         : std::vector<Metrics::Cosigner>()})};
}

Response get_description(const Request& /*request*/) {
  return {.content_type = "application/json", .body = std::string(openapi_description())};
}

}  // namespace

void add_status_routes(Router& router, const Services& services) {
  router.get("/v1/ledger", with(services, get_ledger));
  router.get("/healthz", with(services, get_health));
  router.get("/metrics", with(services, get_metrics));
  router.get("/openapi.json", get_description);
}

}  // namespace node
