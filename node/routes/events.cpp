// The event stream.

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ledger/format/wire.hpp"
#include "node/core/logging.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/routes.hpp"

namespace node {
namespace {

/// Keeps proxies from closing a quiet stream, and finds viewers who have left.
constexpr auto heartbeat = 5s;
constexpr std::size_t bytes_per_write = 16 * limits::kib;
constexpr std::size_t entries_per_search = 64;

/// Renders each recent entry once, however many are watching. Viewers keep no queue of their own: one that
/// falls behind simply reads further back in the store.
class Frames {
 public:
  Frames(ReaderPool& store, const ledger::Lineage& lineage) : store_(store), lineage_(lineage) {}

  /// Returns at most about one write's worth of the frames that match, from entry `next` up to `end`, and
  /// moves `next` past them. Its work is bounded, so it may return none before it reaches `end`.
  std::string take(std::uint64_t& next, std::uint64_t end, const ledger::EntryFilter& filter) {
    std::string frames;
    if (filter.selects_all() || end - next <= recent_.size()) {
      const std::lock_guard lock(mutex_);
      for (; next < end && frames.size() < bytes_per_write; ++next) {
        if (const Slot& slot = slot_of(next); filter.matches(slot.subjects)) frames += slot.frame;
      }
      return frames;
    }
    const ledger::Indexes::Found found = store_.view().entries.find(
        filter, ledger::EntrySearch::Order::oldest_first, {next, entries_per_search});
    for (const std::uint64_t index : found.keys) {
      next = std::min(index, end);
      if (next == end || frames.size() >= bytes_per_write) return frames;
      frames += render(next++).frame;
    }
    if (found.keys.size() < entries_per_search) next = std::min(found.rest.value_or(end), end);
    return frames;
  }

 private:
  struct Slot {
    std::uint64_t index = 0;
    std::string frame;
    ledger::EntrySubjects subjects;
  };

  const Slot& slot_of(std::uint64_t index) {
    Slot& slot = recent_[index % recent_.size()];
    if (slot.index != index) slot = render(index);
    return slot;
  }

  Slot render(std::uint64_t index) {
    if (lineage_.founds_at(index)) return {index, ": succession\n\n"};
    const ledger::Entry entry = store_.view().log.entry(index);
    return {index, fmt::format("id: {}\ndata: {}\n\n", index, ledger::dump(ledger::to_json(entry))),
            ledger::EntrySubjects::of(entry)};
  }

  ReaderPool& store_;
  const ledger::Lineage& lineage_;
  std::mutex mutex_;
  std::array<Slot, 256> recent_;
};

void stream_from(std::uint64_t next, const ledger::EntryFilter& filter, Feed& feed, Frames& frames,
                 const Sink& send) {
  const auto await_frames = [&]() -> std::string {
    for (const auto deadline = Clock::now() + heartbeat; Clock::now() < deadline && !feed.closed();) {
      if (!feed.wait_for(next, std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now())))
        continue;
      if (std::string fresh = frames.take(next, feed.size(), filter); !fresh.empty()) return fresh;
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
  const ledger::EntryFilter filter = entry_filter(services.store.view().indexes, request);

  auto place = std::make_shared<ledger::Allowance::Share>(services.viewers);
  if (!place->take(1))
    throw Rejection(RequestError::unavailable, "the event stream is full; poll /v1/entries instead");
  return {.content_type = "text/event-stream",
          .cache_control = "no-store",
          .headers = {{"X-Accel-Buffering", "no"}},
          .stream = [place, next, filter, &feed = services.feed, &frames](const Sink& send) {
            stream_from(next, filter, feed, frames, send);
          }};
}

}  // namespace

void add_event_route(Router& router, const Services& services) {
  router.get("/v1/events", {"game", "account", "after"},
             [&services, frames = std::make_shared<Frames>(services.store, services.lineage)](
                 const Request& request) { return open_stream(services, *frames, request); });
}

}  // namespace node
