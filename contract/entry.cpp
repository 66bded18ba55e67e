#include "contract/entry.hpp"

#include <fmt/compile.h>

namespace contract {
namespace {

std::optional<Event> parse_event(std::string_view line) {
  std::vector<std::string_view> words = split(line, ' ');
  std::optional<std::uint64_t> claimed;
  if (words[0] == name_of(Event::Kind::spawned) && words.size() == 4) {
    claimed = parse_number(words.back());
    if (claimed) words.pop_back();
  }
  const auto event = [&](Event::Kind kind, std::optional<GameId> game,
                         std::optional<std::uint64_t> generation) {
    const auto hash = Hash::parse(words.back());
    return game && generation && hash ? std::optional(Event{kind, *game, *generation, *hash, claimed})
                                      : std::nullopt;
  };
  const auto is = [&](Event::Kind kind, std::size_t size) {
    return words[0] == name_of(kind) && words.size() == size;
  };

  using enum Event::Kind;
  if (is(evolved, 4)) return event(evolved, parse_game(words[1]), parse_number(words[2]));
  if (is(revived, 3)) return event(revived, GameId::infinite, parse_number(words[1]));
  if (is(spawned, 3)) return event(spawned, parse_game(words[1]), 0);
  return std::nullopt;
}

std::string first_difference(std::string_view logged, std::string_view replayed) {
  const auto quoted = [](std::optional<std::string_view> line) {
    return line ? fmt::format("\"{:.120}\"", *line) : "nothing";
  };
  Lines theirs(logged);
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

std::string event_lines(std::span<const Event> events) {
  std::string text;
  text.reserve(events.size() * 96);
  for (const Event& event : events) {
    text.append(name_of(event.kind)).push_back(' ');
    if (event.kind != Event::Kind::revived) text.append(to_string(event.game)).push_back(' ');
    if (event.kind != Event::Kind::spawned) text.append(std::to_string(event.generation)).push_back(' ');
    event.board_hash.append_hex_to(text);
    if (event.claimed) text.append(" ").append(std::to_string(*event.claimed));
    text.push_back('\n');
  }
  return text;
}

std::string entry_text(const Verified& transaction, std::uint64_t time_ms, std::span<const Event> events) {
  return fmt::format(FMT_COMPILE("{}signature {}\ntime {}\n{}"), transaction.text(),
                     transaction.transaction().signature.hex(), time_ms, event_lines(events));
}

Result<EntryParts> split_entry(std::string_view entry) {
  Lines lines(entry);
  Result<SignedTransaction> transaction = take_transaction(lines);
  if (!transaction) return refuse(transaction.error());
  const auto time_ms = parse_number(lines.take_field("time").value_or(""));
  if (!time_ms) return refuse(Code::malformed, "its time line is missing or does not fit the grammar");
  return EntryParts{std::move(*transaction), *time_ms, lines.rest()};
}

Result<Entry> parse_entry(std::uint64_t index, std::string_view entry) {
  Result<EntryParts> parts = split_entry(entry);
  if (!parts) return refuse(parts.error());
  Receipt receipt{.id = id_of(parts->transaction.body), .index = index, .time_ms = parts->time_ms};
  for (Lines lines(parts->event_lines); !lines.rest().empty();) {
    const std::optional<Event> event = parse_event(lines.take().value_or(""));
    if (!event) return refuse(Code::wrong_events, "an event line does not fit the grammar");
    receipt.events.push_back(*event);
  }
  return Entry{std::move(receipt), std::move(parts->transaction)};
}

Result<VerifiedEntry> verify_entry(std::string_view entry, const Hash& ledger_id) {
  Result<EntryParts> parts = split_entry(entry);
  if (!parts) return refuse(parts.error());
  Result<Verified> verified = verify(std::move(parts->transaction), ledger_id);
  if (!verified) return refuse(verified.error());
  return VerifiedEntry{std::move(*verified), parts->time_ms, std::string(parts->event_lines)};
}

Result<Changes> apply_entry(const StateView& state, const Transaction& transaction, const Place& place,
                            std::string_view logged_events) {
  auto changes = transition(state, transaction, place);
  if (!changes) return changes;
  if (const std::string replayed = event_lines(changes->events()); replayed != logged_events)
    return refuse(Code::wrong_events, first_difference(logged_events, replayed));
  return changes;
}

}  // namespace contract
