#pragma once

// Reads accounts, keys and tokens as they were just after an entry. A seal proves only the state at its own
// size, so all of these are the node's word.

#include "client/api/sealed_state.hpp"

namespace client {

[[nodiscard]] AssuredAccount past_account(Session& session, const Account& account, std::uint64_t tokens,
                                          std::uint64_t entry);
[[nodiscard]] AssuredTokens past_tokens(Session& session, const Account& account, bool only_unused,
                                        std::uint64_t count, std::uint64_t entry);

struct PastKeys {
  AssuredKeys assured;
  /// The time of the last transaction up to that entry, which tells which keys had expired.
  std::uint64_t time_ms = 0;
};

[[nodiscard]] PastKeys past_keys(Session& session, const Account& account, std::uint64_t entry);

}  // namespace client
