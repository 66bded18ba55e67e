#pragma once

#include "contract/overlay.hpp"
#include "ledger/replay/replay.hpp"
#include "ledger/store/indexer.hpp"
#include "ledger/store/state_store.hpp"

namespace ledger {

/// Takes diffs to the tables that are derived from the log. Accounts and games change with almost every
/// transaction, so diffs pile up in an overlay, of bounded size, before they are written.
///
/// The rows depend only on the log, never on when they were flushed: an audit compares row for row.
class Tables {
 public:
  Tables(Database& database, contract::Parameters parameters);
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  void accept_genesis();
  [[nodiscard]] const contract::StateView& state() const { return overlay_; }
  void accept(Destination::Accepted entry);
  void accept(const Succession& succession) { indexer_.settle(succession.index() + 1); }

  /// Call before a commit. After a rollback, make a new one.
  void flush();

 private:
  StateStore store_;
  contract::Overlay overlay_{&store_};
  Indexer indexer_;
};

}  // namespace ledger
