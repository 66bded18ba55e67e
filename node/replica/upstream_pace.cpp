#include "node/replica/upstream_pace.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "client/api/session.hpp"
#include "node/core/role.hpp"

namespace node {

UpstreamPace::UpstreamPace(const std::string& url)
    : worker_({.messages = {"cannot read the upstream's pace", "reading the upstream's pace again"},
               .wakeup = &stale_,
               .least_delay = 50ms}) {
  client::Http http(url, {.timeout = 5s, .stop = worker_.stop_token()});
  worker_.start([this, http = std::move(http)]() mutable { return step(http); });
}

std::uint64_t UpstreamPace::wait_ms() const {
  const std::uint64_t now = now_ms();
  return std::max(next_turn_ms_.load(), now) - now;
}

void UpstreamPace::refresh() {
  if (interval_ms_ > 0) stale_.notify();
}

Worker::Next UpstreamPace::step(client::Http& http) try {
  const client::Http::Reply reply = http.get("/v1/ledger", limits::note_bytes);
  if (reply.status == 404) return Worker::after(30s);  // A static copy has no such route.
  const Json ledger = ledger::parse_json(reply.body).value_or(Json());
  next_turn_ms_ = now_ms() + client::number_of(ledger, "pace_wait_ms");
  interval_ms_ = client::number_of(ledger, "pace_ms");
  return Worker::after(2s);
} catch (const IoError&) {
  return Worker::idle(2s);  // The replica already reports an upstream that cannot be reached.
}

}  // namespace node
