#pragma once

#include "contract/entry.hpp"
#include "ledger/format/transaction.hpp"

namespace ledger {

using contract::Entry;
using contract::entry_text;
using contract::EntryParts;
using contract::event_lines;
using contract::parse_entry;
using contract::Receipt;
using contract::split_entry;
using contract::VerifiedEntry;
using contract::verify_entry;

/// The data comes from a later version of this program, so this version cannot tell whether it is valid.
struct NewerFormat : BadInput {
  using BadInput::BadInput;
};

/// Throws `NewerFormat` if the entry starts with `lifeledger/<n>` for n above 1, unless it is a succession.
void require_known_version(std::uint64_t index, std::string_view entry);

}  // namespace ledger
