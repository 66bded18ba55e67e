#pragma once

#include "ledger/format/transaction.hpp"
#include "node/core/options.hpp"
#include "node/policy/rate_limiter.hpp"

namespace node {

/// What each address pays for, unless it is exempt.
struct Charges {
  explicit Charges(const Options& options);

  RateLimiter calls;
  RateLimiter stored_bytes;
  RateLimiter work_us;
};

/// About what a transaction adds to a data folder, if it is accepted.
[[nodiscard]] std::uint64_t stored_bytes_of(const ledger::Transaction& transaction, int dim);

}  // namespace node
