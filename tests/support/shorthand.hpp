#pragma once

// Inputs and outcomes as short text, so that tests can be tables.

#include <functional>

#include "ledger/format/entry.hpp"
#include "ledger/format/problem.hpp"

namespace support {

/// The protocol's call lines, with `; ` between them. `7*evolve 0` stands for seven of that call.
[[nodiscard]] std::vector<ledger::Call> calls_from(std::string_view script);

/// `ok`, or a code. A refused call adds its position, as in `token_used@1`.
template <typename Value, typename Error>
[[nodiscard]] std::string outcome_of(const tl::expected<Value, Error>& result) {
  if (result) return "ok";
  const ledger::Problem& refusal = result.error();
  return std::string(name_of(refusal.cause)) + (refusal.call ? "@" + std::to_string(*refusal.call) : "");
}

/// What the job's `Error` says. Another exception passes through.
template <typename Error>
[[nodiscard]] std::string thrown(const std::function<void()>& job) {
  try {
    job();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// For `EXPECT_PRED2`, which prints both.
[[nodiscard]] inline bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// With the first `from` made `to`. Throws if there is none.
[[nodiscard]] inline std::string edited(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace support
