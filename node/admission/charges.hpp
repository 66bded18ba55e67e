#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "ledger/format/entry.hpp"
#include "node/admission/rate_limiter.hpp"
#include "node/core/options.hpp"

namespace node {

// However low the rate is, the burst must allow the largest transaction.
inline RateLimiter::Rule calls_rule(std::uint64_t per_second, std::string_view what) {
  return {per_second, std::max(per_second * limits::address_burst_seconds, limits::transaction_calls),
          fmt::format("make {} {} a second", per_second, what)};
}

inline RateLimiter::Rule bytes_rule(std::uint64_t per_second) {
  return {per_second, std::max(per_second * limits::address_byte_burst_seconds, 2 * limits::mib),
          fmt::format("add {} bytes a second to the ledger", per_second)};
}

inline RateLimiter::Rule work_rule(std::uint64_t ms_per_second) {
  return {1000 * ms_per_second, 1000 * ms_per_second * limits::address_burst_seconds,
          fmt::format("cost the node {} ms of work a second", ms_per_second)};
}

/// Estimates how many bytes a transaction adds to the data folder, if it is accepted.
[[nodiscard]] inline std::uint64_t stored_bytes_of(const ledger::Transaction& transaction, int dim) {
  // What an entry and each of its calls take beyond the length of the signed text, with hashes and indexes.
  constexpr std::uint64_t entry_bytes = 110;
  constexpr std::uint64_t call_bytes = 185;
  const auto side = static_cast<std::uint64_t>(dim);
  const std::uint64_t board_bytes = side * ((side + 7) / 8);

  std::uint64_t bytes = ledger::to_text(transaction).size() + entry_bytes;
  for (const Call& call : transaction.calls) {
    bytes += call_bytes;
    // A grant also pays for its key's records, and for the transaction that will revoke it.
    if (std::holds_alternative<contract::Grant>(call)) bytes += 6 * call_bytes;
    const std::optional<Event::Kind> event = event_of(call);
    if (!event) continue;
    switch (*event) {
      case Event::Kind::evolved:
        bytes += board_bytes / ledger::schema::board_interval;
        break;
      case Event::Kind::revived:
        bytes += board_bytes;
        break;
      case Event::Kind::spawned:
        // It is stored as the game's board, as its first generation, and in the sealer's state.
        bytes += 3 * board_bytes + 4 * call_bytes;
        break;
    }
  }
  return bytes;
}

/// The rate limits that apply to each client address, unless it is exempt.
struct Charges {
  explicit Charges(const ServerOptions& options)
      : calls(calls_rule(options.rate_limit, "calls")),
        revocations(calls_rule(options.rate_limit, "revocations")),
        stored_bytes(bytes_rule(options.rate_limit == 0 ? 0 : options.byte_limit)),
        work_us(work_rule(options.rate_limit == 0 ? 0 : options.work_limit_ms)) {}

  /// Returns the bytes of storage that it charged, which are refunded if the transaction is not logged.
  [[nodiscard]] OrProblem<std::uint64_t> charge(const IpAddress& payer,
                                                const ledger::Transaction& transaction, int dim) {
    const auto is_revocation = [](const Call& call) {
      return std::holds_alternative<contract::Revoke>(call);
    };
    // The key to revoke may be using up the other limits of this same address. Its grant paid for the
    // storage.
    const bool only_revokes = std::ranges::all_of(transaction.calls, is_revocation);
    const std::uint64_t bytes = only_revokes ? 0 : stored_bytes_of(transaction, dim);
    const auto now = Clock::now();
    return (only_revokes ? revocations : calls)
        .charge(payer, transaction.calls.size(), now)
        .and_then([&] { return only_revokes ? OrProblem<void>() : stored_bytes.charge(payer, bytes, now); })
        .map([&] { return bytes; });
  }

  RateLimiter calls;
  RateLimiter revocations;
  RateLimiter stored_bytes;
  RateLimiter work_us;
};

}  // namespace node
