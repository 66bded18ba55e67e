#pragma once

#include "ledger/store/indexes.hpp"
#include "node/core/context.hpp"

namespace node {

/// Builds the receipts for forwarded writes from this node's own log, so that the upstream need not be
/// trusted. Thread-safe.
class Receipts {
 public:
  explicit Receipts(Context& node);

  /// Waits for the entries that the upstream's `replies` name. Replaces each receipt with the one from this
  /// node's log, or with `unavailable` if there is none. An error is kept, unless it is `unavailable` and the
  /// transaction is in the log after all.
  [[nodiscard]] std::vector<Outcome> confirm(std::span<const ledger::Verified> transactions,
                                             std::vector<Outcome> replies);
  /// The first receipt of a transaction that is in the log.
  [[nodiscard]] std::optional<ledger::Receipt> find(const ledger::Verified& transaction);

 private:
  Context& node_;
  std::mutex mutex_;
  ledger::Database database_;
  contract::Parameters parameters_;
};

}  // namespace node
