#include "contract/refusal.hpp"

#include <array>

namespace contract {
namespace {

constexpr auto names = std::to_array<std::string_view>(
    {"malformed", "wrong_ledger", "bad_signature", "bad_nonce", "expired", "unknown_game", "unknown_token",
     "not_token_owner", "token_used", "out_of_range", "cell_alive", "bad_board", "duplicate_game",
     "insufficient_credits", "stale_board", "wrong_events"});
static_assert(names.size() == code_count);

}  // namespace

std::string_view name_of(Code code) { return names.at(static_cast<std::size_t>(code)); }

}  // namespace contract
