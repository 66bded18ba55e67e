#pragma once

#include <fmt/core.h>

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
inline void require_known_version(std::uint64_t index, std::string_view entry) {
  constexpr std::string_view prefix = "lifeledger/";
  if (!entry.starts_with(prefix) || Succession::has_heading(entry)) return;
  entry.remove_prefix(prefix.size());
  const std::string_view version = entry.substr(0, entry.find_first_not_of("0123456789"));
  if (version.empty() || version.starts_with('0') || version == "1") return;
  throw NewerFormat(fmt::format("entry {} is in version {:.20} of the protocol, which needs a newer program",
                                index, version));
}

}  // namespace ledger
