// The event stream.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ledger/format/wire.hpp"
#include "node/core/logging.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/routes.hpp"

namespace node {
namespace {

using namespace std::chrono_literals;

/// Keeps proxies from closing a quiet stream, and finds viewers who have left.
constexpr auto heartbeat = 5s;
constexpr std::size_t bytes_per_write = 16 * limits::kib;

/// Renders each recent entry once, however many are watching. Viewers keep no queue of their own: one that
/// falls behind simply reads further back in the store.
class Frames {
 public:
  Frames(ReaderPool& store, const ledger::Lineage& lineage) : store_(store), lineage_(lineage) {}

  /// Frames from entry `next` and before `end`, up to about one write's worth. Moves `next` past them.
  std::string take(std::uint64_t& next, std::uint64_t end) {
    const std::lock_guard lock(mutex_);
    std::string frames;
    for (; next < end && frames.size() < bytes_per_write; ++next) {
      Slot& slot = recent_[next % recent_.size()];
      if (slot.index != next) slot = {next, render(next)};
      frames += slot.frame;
    }
    return frames;
  }

 private:
  struct Slot {
    std::uint64_t index = 0;
    std::string frame;
  };

  std::string render(std::uint64_t index) {
    if (lineage_.founds_at(index)) return ": succession\n\n";
    const ledger::Entry entry = store_.view().log.entry(index);
    return fmt::format("id: {}\ndata: {}\n\n", index, ledger::dump(ledger::to_json(entry)));
  }

  ReaderPool& store_;
  const ledger::Lineage& lineage_;
  std::mutex mutex_;
  std::array<Slot, 256> recent_;
};

void stream_from(std::uint64_t next, Feed& feed, Frames& frames, const Sink& send) {
  try {
    for (bool reading = send(": connected\n\n"); reading && !feed.closed();) {
      reading = send(feed.wait_for(next, heartbeat) ? frames.take(next, feed.size()) : ": waiting\n\n");
    }
  } catch (const std::exception& error) {
    logging::error(fmt::format("the event stream failed at entry {}: {}", next, error.what()));
  }
}

Response open_stream(const Services& services, Frames& frames, const Request& request) {
  // A browser that reconnects keeps the URL and adds the header, so the header is the newer.
  const std::string_view last_seen = request.header("last-event-id").value_or("");
  const auto after =
      last_seen.empty() ? number_parameter(request, "after") : number_named(last_seen, "Last-Event-ID");
  const std::uint64_t next = after ? *after + 1 : services.feed.size();

  auto place = std::make_shared<ledger::Allowance::Share>(services.viewers);
  if (!place->take(1))
    throw Rejection(Obstacle::unavailable, "the event stream is full; poll /v1/entries instead");
  return {.content_type = "text/event-stream",
          .cache_control = "no-store",
          .headers = {{"X-Accel-Buffering", "no"}},
          .stream = [place, next, &feed = services.feed, &frames](const Sink& send) {
            stream_from(next, feed, frames, send);
          }};
}

}  // namespace

void add_event_route(Router& router, const Services& services) {
  router.get("/v1/events", [&services, frames = std::make_shared<Frames>(services.store, services.lineage)](
                               const Request& request) { return open_stream(services, *frames, request); });
}

}  // namespace node
