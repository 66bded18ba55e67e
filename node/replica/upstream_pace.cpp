#include "node/replica/upstream_pace.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "client/api/session.hpp"
#include "node/core/role.hpp"

namespace node {

using namespace std::chrono_literals;

UpstreamPace::UpstreamPace(const std::string& url)
    : thread_([this, url](const std::stop_token& stop) { run(url, stop); }) {}

std::uint64_t UpstreamPace::wait_ms() const {
  const std::uint64_t now = now_ms();
  return std::max(next_turn_ms_.load(), now) - now;
}

void UpstreamPace::refresh() {
  if (interval_ms_ > 0) stale_.notify();
}

void UpstreamPace::run(const std::string& url, const std::stop_token& stop) {
  client::Http http(url, {.timeout = 5s, .stop = stop});
  const auto is_offered = [&] {
    try {
      const client::Http::Reply reply = http.get("/v1/ledger", limits::note_bytes);
      if (reply.status == 404) return false;
      const Json ledger = ledger::parse_json(reply.body).value_or(Json());
      next_turn_ms_ = now_ms() + client::number_of(ledger, "pace_wait_ms");
      interval_ms_ = client::number_of(ledger, "pace_ms");
      return true;
    } catch (const IoError&) {
      return true;  // It may be, once the upstream is back.
    }
  };
  while (stale_.sleep(is_offered() ? 2s : 30s, stop)) pause_for(50ms, stop);
}

}  // namespace node
