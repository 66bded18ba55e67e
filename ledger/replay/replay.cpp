#include "ledger/replay/replay.hpp"

#include <fmt/core.h>

#include "contract/transition.hpp"

namespace ledger {
namespace {

std::string first_difference(std::string_view claimed, std::string_view replayed) {
  const auto quoted = [](std::optional<std::string_view> line) {
    return line ? fmt::format("\"{:.120}\"", *line) : "nothing";
  };
  Lines theirs(claimed);
  Lines ours(replayed);
  while (true) {
    const auto said = theirs.take();
    const auto found = ours.take();
    if (said != found)
      return fmt::format("the entry says {}, but a replay gives {}", quoted(said), quoted(found));
    if (!said) return "the entry has bytes after its last event";
  }
}

}  // namespace

Result<std::vector<Event>> apply(State& state, std::uint64_t index, const Verified& transaction,
                                 std::uint64_t time_ms, std::optional<std::string_view> claimed) {
  const Transaction& body = transaction.body();
  if (const std::uint64_t next = state.holdings(body.sender).nonce; body.nonce != next) {
    return refuse({.code = Code::bad_nonce,
                   .detail = fmt::format("the nonce is {}, but the sender's next is {}; sign it with that",
                                         body.nonce, next),
                   .expected_nonce = next});
  }
  if (body.expires_ms && time_ms > *body.expires_ms) {
    return refuse(Code::expired,
                  fmt::format("it expired at {} and the node's clock says {}; sign it with a later time",
                              *body.expires_ms, time_ms));
  }
  const Result<contract::Changes> changes = contract::execute(state, body.sender, body.calls);
  if (!changes) return refuse(changes.error());

  std::vector<Event> events;
  events.reserve(changes->effects.size());
  for (const contract::Effect& effect : changes->effects) events.push_back(effect.event);
  if (claimed && *claimed != event_lines(events)) {
    return refuse(Code::wrong_events, first_difference(*claimed, event_lines(events)));
  }

  state.record(index, transaction, *changes);
  return events;
}

Result<void> replay(State& state, const Decoded& entry) {
  require_known_version(entry.index, entry.text);
  if (!entry.claim) return refuse(entry.claim.error());
  const auto events =
      apply(state, entry.index, entry.claim->transaction, entry.claim->time_ms, entry.claim->event_lines);
  if (!events) return refuse(events.error());
  return {};
}

}  // namespace ledger
