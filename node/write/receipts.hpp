#pragma once

#include <filesystem>

#include "ledger/store/indexes.hpp"
#include "node/core/feed.hpp"
#include "node/core/role.hpp"

namespace node {

/// Answers forwarded writes from the entries that this node holds, never on another's word. Thread-safe.
class Receipts {
 public:
  Receipts(const std::filesystem::path& database, Feed& feed,
           ledger::Database::Mode mode = ledger::Database::Mode::read_only);

  /// Waits for the entries that `replies` name, and replaces each receipt with the log's own, or with
  /// `unavailable`. Refusals stay, but what is in the log already needs no upstream.
  [[nodiscard]] std::vector<Outcome> confirm(std::span<const ledger::Verified> transactions,
                                             std::vector<Outcome> replies);
  /// The first receipt of a transaction that is in the log.
  [[nodiscard]] std::optional<ledger::Receipt> find(const ledger::Verified& transaction);

 private:
  Feed& feed_;
  std::mutex mutex_;
  ledger::Database database_;
  contract::Parameters parameters_;
};

}  // namespace node
