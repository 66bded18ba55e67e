#pragma once

// Why a node refused a request: either the contract's rules, or a `RequestError`.

#include <variant>
#include <vector>

#include "ledger/format/vocabulary.hpp"

namespace ledger {

/// Errors that concern a request or a node. They have no bearing on which logs are valid.
enum class RequestError {
  not_found,
  method_not_allowed,
  too_large,
  rate_limited,
  unavailable,
  stale_seal,
  unknown_cosigner,
  read_only,
  forbidden,
  rolled_back
};

struct Problem {
  using Cause = std::variant<Code, RequestError>;

  Problem(Cause why, std::string words, std::optional<std::uint64_t> wait_ms = {})
      : cause(why), detail(std::move(words)), retry_after_ms(wait_ms) {}
  Problem(const Refusal& refusal)
      : cause(refusal.code),
        detail(refusal.message_for_sender()),
        call(refusal.call),
        expected(refusal.expected_nonce),
        missing_credits(refusal.missing_credits) {}

  [[nodiscard]] bool is(Cause other) const { return cause == other; }
  /// Whether the same request may succeed later.
  [[nodiscard]] bool is_temporary() const {
    return is(RequestError::rate_limited) || is(RequestError::unavailable);
  }
  [[nodiscard]] int http_status() const;

  Cause cause;
  std::string detail;
  std::optional<std::uint64_t> call;
  /// The nonce that a transaction must have, or the time that a naming must have.
  std::optional<std::uint64_t> expected;
  std::optional<std::uint64_t> missing_credits;
  std::optional<std::uint64_t> retry_after_ms;
};

/// Every stable `code` of the protocol.
[[nodiscard]] std::vector<Problem::Cause> all_causes();
[[nodiscard]] std::string_view name_of(Problem::Cause cause);

/// The result of a request to a node.
template <typename Value>
using Answer = tl::expected<Value, Problem>;

[[nodiscard]] inline tl::unexpected<Problem> decline(Problem problem) {
  return tl::unexpected<Problem>(std::move(problem));
}

template <typename Value>
[[nodiscard]] Answer<Value> to_answer(Result<Value> result) {
  return std::move(result).map_error([](const Refusal& refusal) { return Problem(refusal); });
}

namespace vocabulary {
using ledger::Answer;
using ledger::decline;
using ledger::Problem;
using ledger::RequestError;
}  // namespace vocabulary

}  // namespace ledger
