#pragma once

// The text of every entry but the founding ones: a signed transaction, the node's time, and the events.

#include <array>
#include <span>
#include <string>
#include <vector>

#include "contract/transition.hpp"

namespace contract {

/// What a node reports about a transaction that is in the log.
struct Receipt {
  Hash id;
  std::uint64_t index = 0;
  std::uint64_t time_ms = 0;
  bool duplicate = false;
  std::vector<Event> events;
  bool operator==(const Receipt&) const = default;
};

struct Entry {
  Receipt receipt;
  SignedTransaction transaction;
};

[[nodiscard]] inline std::string_view name_of(Event::Kind kind) {
  constexpr std::array names = {"evolved", "revived", "spawned"};
  return names.at(static_cast<std::size_t>(kind));
}

[[nodiscard]] std::string event_lines(std::span<const Event> events);
[[nodiscard]] std::string entry_text(const Verified& transaction, std::uint64_t time_ms,
                                     std::span<const Event> events);

struct EntryParts {
  SignedTransaction transaction;
  std::uint64_t time_ms = 0;
  std::string_view event_lines;
};

/// These only parse. They check neither the signature nor the rules.
[[nodiscard]] Result<EntryParts> split_entry(std::string_view entry);
[[nodiscard]] Result<Entry> parse_entry(std::uint64_t index, std::string_view entry);

/// An entry whose transaction is verified, and whose events are yet to be compared with a replay.
struct VerifiedEntry {
  Verified transaction;
  std::uint64_t time_ms = 0;
  std::string event_lines;
};

/// The part of a replay that needs no state, and so is thread-safe.
[[nodiscard]] Result<VerifiedEntry> verify_entry(std::string_view entry, const Hash& ledger_id);

/// Runs a logged transaction through the transition, and checks that it produces the logged events.
[[nodiscard]] Result<Changes> apply_entry(const StateView& state, const Transaction& transaction,
                                          const Place& place, std::string_view logged_events);

/// Refuses an entry that no ledger could hold, whatever its state. Evidence is checked this way, because its
/// reader has only the one entry.
[[nodiscard]] Result<void> check_lone_entry(const Entry& entry);

}  // namespace contract
