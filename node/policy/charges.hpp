#pragma once

#include "ledger/format/transaction.hpp"
#include "node/core/options.hpp"
#include "node/policy/rate_limiter.hpp"

namespace node {

/// The rate limits that apply to each client address, unless it is exempt.
struct Charges {
  explicit Charges(const ServerOptions& options);

  RateLimiter calls;
  RateLimiter stored_bytes;
  RateLimiter work_us;
};

/// Estimates how many bytes a transaction adds to the data folder, if it is accepted.
[[nodiscard]] std::uint64_t stored_bytes_of(const ledger::Transaction& transaction, int dim);

}  // namespace node
