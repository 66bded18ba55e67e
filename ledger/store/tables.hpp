#pragma once

#include <utility>

#include "contract/state_view.hpp"
#include "ledger/replay/replay.hpp"
#include "ledger/store/indexer.hpp"
#include "ledger/store/state_store.hpp"

namespace ledger {

/// Updates all tables that are derived from the log, by passing each entry to the `StateStore` and the
/// `Indexer`. Almost every transaction changes the same few accounts and games, so diffs are merged in a
/// bounded overlay in memory, and written in bulk.
///
/// The rows must depend only on the log, and never on when they were flushed, because an audit compares them
/// with its own.
class Tables {
 public:
  Tables(Database& database, contract::Parameters parameters)
      : store_(database, parameters), indexer_(database, store_) {}

  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  void accept_genesis() {
    const contract::Diff state = contract::genesis_state(store_.parameters().dim);
    store_.write_genesis(state);
    for (const auto& [id, game] : state.games) indexer_.add_game(id, game.board, 0, 0);
  }

  /// The state after every accepted entry, flushed or not.
  [[nodiscard]] const contract::StateView& state() const { return overlay_; }

  void accept(ReplayTarget::Accepted entry) {
    const std::uint64_t sender = store_.write_unbuffered(entry.transaction.body().sender, entry.changes);
    indexer_.add(entry.transaction, entry.changes, {sender, entry.index});
    indexer_.index_recent(entry.index + 1);
    overlay_.absorb(std::move(entry.changes.diff));
    if (overlay_.is_full()) flush();
  }

  void accept(const Succession& succession) { indexer_.index_recent(succession.index() + 1); }

  /// Writes the buffered changes, and the checkpoint that covers them. Call it before a commit. After a
  /// rollback, construct a new `Tables`.
  void finish(const Checkpoint& checkpoint) {
    flush();
    store_.write_checkpoint(checkpoint.note);
  }

 private:
  void flush() {
    store_.write(std::exchange(overlay_.diff, {}));
    indexer_.flush();
  }

  StateStore store_;
  contract::Overlay overlay_{&store_};
  Indexer indexer_;
};

}  // namespace ledger
