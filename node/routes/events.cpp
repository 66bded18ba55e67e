// The event stream.

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "ledger/format/wire.hpp"
#include "node/core/logging.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/routes.hpp"

namespace node {
namespace {

/// Keeps proxies from closing a quiet stream, and finds viewers who have left.
constexpr auto heartbeat = 5s;
constexpr std::size_t bytes_per_write = 16 * limits::kib;

/// Renders each recent entry once, however many are watching. Viewers keep no queue of their own: one that
/// falls behind simply reads further back in the store.
class Frames {
 public:
  Frames(ReaderPool& store, const ledger::Lineage& lineage) : store_(store), lineage_(lineage) {}

  /// Returns about one write's worth of frames, from entry `next` up to `end`, and moves `next` past them. If
  /// a game is given, it includes only entries with an event in that game.
  std::string take(std::uint64_t& next, std::uint64_t end, std::optional<GameId> game) {
    const std::lock_guard lock(mutex_);
    std::string frames;
    for (; next < end && frames.size() < bytes_per_write; ++next) {
      if (game && end - next > recent_.size()) next = next_entry_of(*game, next, end - recent_.size());
      Slot& slot = recent_[next % recent_.size()];
      if (slot.index != next) slot = render(next);
      if (!game || slot.games.contains(*game)) frames += slot.frame;
    }
    return frames;
  }

 private:
  struct Slot {
    std::uint64_t index = 0;
    std::string frame;
    std::set<GameId> games;
  };

  std::uint64_t next_entry_of(GameId game, std::uint64_t from, std::uint64_t at_most) {
    const ledger::Indexes::Keys found = store_.view().indexes.entries_of_oldest_first(game, {from, 1});
    return found.empty() ? at_most : std::min(found.front(), at_most);
  }

  Slot render(std::uint64_t index) {
    if (lineage_.founds_at(index)) return {index, ": succession\n\n"};
    const ledger::Entry entry = store_.view().log.entry(index);
    Slot slot{index, fmt::format("id: {}\ndata: {}\n\n", index, ledger::dump(ledger::to_json(entry)))};
    for (const Event& event : entry.receipt.events) slot.games.insert(event.game);
    return slot;
  }

  ReaderPool& store_;
  const ledger::Lineage& lineage_;
  std::mutex mutex_;
  std::array<Slot, 256> recent_;
};

void stream_from(std::uint64_t next, std::optional<GameId> game, Feed& feed, Frames& frames,
                 const Sink& send) {
  const auto await_frames = [&]() -> std::string {
    for (const auto deadline = Clock::now() + heartbeat; Clock::now() < deadline && !feed.closed();) {
      if (!feed.wait_for(next, std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now())))
        continue;
      if (std::string fresh = frames.take(next, feed.size(), game); !fresh.empty()) return fresh;
    }
    return ": waiting\n\n";
  };
  try {
    for (bool reading = send(": connected\n\n"); reading && !feed.closed();) reading = send(await_frames());
  } catch (const std::exception& error) {
    logging::error("the event stream failed at entry {}: {}", next, error.what());
  }
}

Response open_stream(const Services& services, Frames& frames, const Request& request) {
  // A browser that reconnects keeps the URL and adds the header, so the header is the newer.
  const std::string_view last_seen = request.header("last-event-id").value_or("");
  const auto after =
      last_seen.empty() ? number_parameter(request, "after") : number_named(last_seen, "Last-Event-ID");
  const std::uint64_t next = after ? *after + 1 : services.feed.size();
  std::optional<GameId> game;
  if (const auto named = request.parameter("game"))
    game = game_named(services.store.view().indexes, *named).id;

  auto place = std::make_shared<ledger::Allowance::Share>(services.viewers);
  if (!place->take(1))
    throw Rejection(RequestError::unavailable, "the event stream is full; poll /v1/entries instead");
  return {.content_type = "text/event-stream",
          .cache_control = "no-store",
          .headers = {{"X-Accel-Buffering", "no"}},
          .stream = [place, next, game, &feed = services.feed, &frames](const Sink& send) {
            stream_from(next, game, feed, frames, send);
          }};
}

}  // namespace

void add_event_route(Router& router, const Services& services) {
  router.get("/v1/events", {"game", "after"},
             [&services, frames = std::make_shared<Frames>(services.store, services.lineage)](
                 const Request& request) { return open_stream(services, *frames, request); });
}

}  // namespace node
