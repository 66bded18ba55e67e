#include "ledger/replay/replay.hpp"

#include <fmt/core.h>

#include <utility>

#include "ledger/base/cores.hpp"

namespace ledger {
namespace {

/// Entries go through a replay a round at a time.
struct Round {
  std::vector<std::string> texts;
  /// One for each text, once the signatures are checked.
  std::vector<Result<Claim>> claims;
};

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

/// What a transaction changes, if it is legal and its entry tells the truth of it.
Result<contract::Changes> judge(const contract::StateView& state, const Transaction& body,
                                std::uint64_t time_ms, std::string_view claimed_events) {
  auto changes = contract::transition(state, body, time_ms);
  if (!changes) return changes;
  if (const std::string replayed = event_lines(changes->events()); replayed != claimed_events)
    return refuse(Code::wrong_events, first_difference(claimed_events, replayed));
  return changes;
}

Result<void> take_in(std::uint64_t index, std::string_view text, const Result<Claim>& claim,
                     Destination& destination) {
  require_known_version(index, text);
  if (!claim) return refuse(claim.error());
  auto changes = judge(destination.state(), claim->transaction.body(), claim->time_ms, claim->event_lines);
  if (!changes) return refuse(changes.error());
  destination.accept({index, text, claim->transaction, std::move(*changes)});
  return {};
}

/// Signatures are the dearest step and need no state. So the other cores check one round's, while this thread
/// judges the round before and reads the round after. `read` gives no texts at the end.
Replayed replay_rounds(const std::function<std::vector<std::string>()>& read, std::uint64_t index,
                       const Hash& ledger_id, Destination& destination,
                       const std::function<void(std::uint64_t)>& reached) {
  Replayed replayed;
  Round checked;
  Round unchecked{read()};
  Round ahead;
  const auto check = [&](std::uint64_t i) {
    unchecked.claims[i] = verify_entry(unchecked.texts[i], ledger_id);
  };
  const auto judge_and_read = [&] {
    for (std::size_t i = 0; i < checked.texts.size(); ++i) {
      if (Result<void> legal = take_in(index, checked.texts[i], checked.claims[i], destination); !legal) {
        replayed = tl::make_unexpected(IllegalEntry{index, std::move(legal.error())});
        return;
      }
      reached(++index);
    }
    checked = {};
    ahead = {read()};
  };

  while (replayed && !(checked.texts.empty() && unchecked.texts.empty())) {
    unchecked.claims.assign(unchecked.texts.size(), refuse(Code::malformed, ""));
    spread(unchecked.texts.size(), check, {.grain = signature_grain, .meanwhile = judge_and_read});
    checked = std::exchange(unchecked, std::exchange(ahead, {}));
  }
  return replayed;
}

}  // namespace

std::string IllegalEntry::fault() const {
  const std::string call = refusal.call ? fmt::format(", call {}", *refusal.call) : "";
  // What follows a semicolon is advice to the sender.
  const std::size_t end = refusal.code == Code::wrong_events ? std::string::npos : refusal.detail.find("; ");
  return fmt::format("entry {}{}: {}", index, call, refusal.detail.substr(0, end));
}

std::vector<std::string> take_bundle(TileTree& tree, Stretch& unread) {
  std::vector<std::string> bundle = tree.entries(unread.first / Tile::full_width);
  bundle.erase(bundle.begin(), bundle.begin() + static_cast<std::ptrdiff_t>(unread.first % Tile::full_width));
  bundle.resize(std::min(bundle.size(), unread.end - unread.first));
  unread.first += bundle.size();
  return bundle;
}

Replayed replay(TileTree& tree, Stretch stretch, const Hash& ledger_id, Destination& destination,
                const ProgressReport& progress) {
  // Enough to keep the other cores busy while this thread waits for a disk.
  constexpr std::size_t round_entries = 1024;
  constexpr std::size_t round_bytes = 4 * limits::mib;

  Stretch unread = stretch;
  const auto read = [&] {
    std::vector<std::string> texts;
    for (std::size_t bytes = 0;
         unread.first < unread.end && texts.size() < round_entries && bytes < round_bytes;) {
      for (std::string& text : take_bundle(tree, unread)) bytes += texts.emplace_back(std::move(text)).size();
    }
    return texts;
  };
  return replay_rounds(read, stretch.first, ledger_id, destination, [&](std::uint64_t done) {
    if (progress && (done % Tile::full_width == 0 || done == stretch.end)) progress(done, tree.head().size);
  });
}

Replayed replay_unsigned(TileTree& tree, Stretch stretch, const contract::StateView& state,
                         const DiffSink& sink) {
  for (std::uint64_t index = stretch.first; index < stretch.end;) {
    for (const std::string& text : take_bundle(tree, stretch)) {
      auto changes = take_apart(text).and_then([&](const EntryParts& parts) {
        return judge(state, parts.transaction.body, parts.time_ms, parts.event_lines);
      });
      if (!changes) return tl::make_unexpected(IllegalEntry{index, std::move(changes.error())});
      sink(index++, std::move(changes->diff));
    }
  }
  return {};
}

Replayed replay(std::vector<std::string> entries, std::uint64_t first, const Hash& ledger_id,
                Destination& destination) {
  return replay_rounds([&] { return std::exchange(entries, {}); }, first, ledger_id, destination,
                       [](std::uint64_t) {});
}

}  // namespace ledger
