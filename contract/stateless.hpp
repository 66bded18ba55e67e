#pragma once

#include "contract/entry.hpp"

namespace contract {

/// Refuses an entry that no ledger could hold, whatever its state. Evidence is checked this way, because its
/// reader has only the one entry.
[[nodiscard]] Result<void> check_stateless(const Entry& entry);

}  // namespace contract
