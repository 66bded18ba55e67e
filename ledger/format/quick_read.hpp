#pragma once

// Reads the usual JSON of transactions without building a JSON value, which would cost more than the move.
// The members must be in the order of the signed text, without escapes, and no call may have a rule or a
// role. These return nothing for any other text, valid or not. `transaction_from_json` then reads it, or says
// why not.

#include <optional>
#include <string_view>
#include <vector>

#include "ledger/format/entry.hpp"

namespace ledger {

[[nodiscard]] std::optional<SignedTransaction> quick_read_transaction(std::string_view json);
/// Reads `{"transactions": [...]}`, with at most `max_count` of them.
[[nodiscard]] std::optional<std::vector<SignedTransaction>> quick_read_batch(std::string_view json,
                                                                             std::size_t max_count);

}  // namespace ledger
