#pragma once

// A local fork is a throwaway successor, for rehearsals. The name of its key marks it, so the signed log
// itself says what it is.

#include <string>
#include <string_view>

#include "ledger/log/note.hpp"

namespace ledger {

/// Nobody can own a name under `.invalid` (RFC 2606).
inline constexpr std::string_view local_fork_prefix = "fork.invalid/";

[[nodiscard]] inline bool is_local_fork(const VerifierKey& key) {
  return key.name.starts_with(local_fork_prefix);
}

/// What a program tells its user about a node or a file that belongs to a local fork.
[[nodiscard]] inline std::string local_fork_notice(const std::string& place) {
  return "Local fork: " + place + " is only a rehearsal, and nothing there counts in the real ledger.";
}

}  // namespace ledger
