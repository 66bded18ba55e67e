#pragma once

#include "contract/overlay.hpp"
#include "ledger/replay/replay.hpp"
#include "ledger/store/indexer.hpp"
#include "ledger/store/state_store.hpp"

namespace ledger {

/// Updates all tables that are derived from the log, by passing each entry to the `StateStore` and the
/// `Indexer`. Almost every transaction changes the same few accounts and games, so diffs are merged in a
/// bounded overlay in memory, and written by `flush`.
///
/// The rows must depend only on the log, and never on when they were flushed, because an audit compares them
/// with its own.
class Tables {
 public:
  Tables(Database& database, contract::Parameters parameters);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  void accept_genesis();
  /// The state after every accepted entry, flushed or not.
  [[nodiscard]] const contract::StateView& state() const { return overlay_; }
  void accept(ReplayTarget::Accepted entry);
  void accept(const Succession& succession) { indexer_.index_recent(succession.index() + 1); }

  /// Writes the buffered changes. Call it before a commit. After a rollback, construct a new `Tables`.
  void flush();

 private:
  StateStore store_;
  contract::Overlay overlay_{&store_};
  Indexer indexer_;
};

}  // namespace ledger
