#pragma once

// Every entry but the founding ones: a signed transaction, the node's time, and the events.

#include <span>
#include <string>
#include <vector>

#include "ledger/format/transaction.hpp"

namespace ledger {

struct Receipt {
  Hash id;
  std::uint64_t index = 0;
  std::uint64_t time_ms = 0;
  bool duplicate = false;
  std::vector<Event> events;
  bool operator==(const Receipt&) const = default;
};

/// An entry, read back.
struct Entry {
  Receipt receipt;
  SignedTransaction transaction;
};

[[nodiscard]] std::string_view name_of(Event::Kind kind);
[[nodiscard]] std::string event_lines(std::span<const Event> events);
[[nodiscard]] std::string entry_text(const Verified& transaction, std::uint64_t time_ms,
                                     std::span<const Event> events);

struct EntryParts {
  SignedTransaction transaction;
  std::uint64_t time_ms = 0;
  std::string_view event_lines;
};

/// These parse, and check neither signature nor legality.
[[nodiscard]] Result<EntryParts> split_entry(std::string_view entry);
[[nodiscard]] Result<Entry> parse_entry(std::uint64_t index, std::string_view entry);

/// An entry whose transaction is verified, and whose events are yet to be compared with a replay.
struct VerifiedEntry {
  Verified transaction;
  std::uint64_t time_ms = 0;
  std::string event_lines;
};

/// Parses it and checks its signature: the half of a replay that needs no state. Thread-safe.
[[nodiscard]] Result<VerifiedEntry> verify_entry(std::string_view entry, const Hash& ledger_id);

/// Written by a later version of this program, so it can be judged neither right nor wrong.
struct NewerFormat : BadInput {
  using BadInput::BadInput;
};

/// Throws `NewerFormat` if the entry starts `lifeledger/<n>` with n above 1, and is no succession.
void require_known_version(std::uint64_t index, std::string_view entry);

}  // namespace ledger
