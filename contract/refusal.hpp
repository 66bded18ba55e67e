#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

namespace contract {

/// Every reason why a transaction may not be in a log.
enum class Code {
  // A transaction as a whole
  malformed,
  wrong_ledger,
  bad_signature,
  bad_signer,
  bad_nonce,
  expired,
  // A call
  not_allowed,
  unknown_game,
  unknown_token,
  not_token_owner,
  token_used,
  out_of_range,
  cell_alive,
  bad_board,
  duplicate_game,
  insufficient_credits,
  stale_board,
  bad_key,
  too_many_keys,
  unknown_key,
  unknown_claim,
  // An entry under replay
  wrong_events,
  bad_succession,
};
inline constexpr std::size_t code_count = static_cast<std::size_t>(Code::bad_succession) + 1;

[[nodiscard]] constexpr std::string_view name_of(Code code) {
  constexpr auto names = std::to_array<std::string_view>(
      {"malformed",     "wrong_ledger",    "bad_signature",  "bad_signer",
       "bad_nonce",     "expired",         "not_allowed",    "unknown_game",
       "unknown_token", "not_token_owner", "token_used",     "out_of_range",
       "cell_alive",    "bad_board",       "duplicate_game", "insufficient_credits",
       "stale_board",   "bad_key",         "too_many_keys",  "unknown_key",
       "unknown_claim", "wrong_events",    "bad_succession"});
  static_assert(names.size() == code_count);
  return names.at(static_cast<std::size_t>(code));
}

struct Refusal {
  Code code;
  std::string detail;
  /// What the sender can do about it, if anything. A report on an illegal entry leaves it out.
  std::string advice;
  /// The refused call's position.
  std::optional<std::uint64_t> call;
  std::optional<std::uint64_t> expected_nonce;
  std::optional<std::uint64_t> missing_credits;

  [[nodiscard]] std::string message_for_sender() const {
    return advice.empty() ? detail : detail + "; " + advice;
  }
};

template <typename Value>
using Result = tl::expected<Value, Refusal>;

[[nodiscard]] inline tl::unexpected<Refusal> refuse(Refusal refusal) {
  return tl::unexpected<Refusal>(std::move(refusal));
}
[[nodiscard]] inline tl::unexpected<Refusal> refuse(Code code, std::string detail, std::string advice = {}) {
  return refuse({.code = code, .detail = std::move(detail), .advice = std::move(advice)});
}

}  // namespace contract
