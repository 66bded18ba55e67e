#pragma once

// A local fork is a throwaway successor, for rehearsals. The name of its key marks it, so the signed log
// itself says what it is.

#include <string_view>

#include "ledger/log/note.hpp"

namespace ledger {

/// Nobody can own a name under `.invalid` (RFC 2606).
inline constexpr std::string_view local_fork_prefix = "fork.invalid/";

[[nodiscard]] inline bool is_local_fork(const VerifierKey& key) {
  return key.name.starts_with(local_fork_prefix);
}

}  // namespace ledger
