#include "ledger/store/tables.hpp"

#include <utility>

namespace ledger {

Tables::Tables(Database& database, contract::Parameters parameters)
    : store_(database, parameters), indexer_(database) {}

void Tables::accept_genesis() {
  const contract::Diff state = contract::genesis_state(store_.parameters().dim);
  store_.write_genesis(state);
  for (const auto& [id, game] : state.games) indexer_.add_game(id, game.board, 0);
}

void Tables::accept(ReplayTarget::Accepted entry) {
  const std::uint64_t sender = store_.write_unbuffered(entry.transaction.body().sender, entry.changes);
  indexer_.add(entry.transaction, entry.changes, {sender, entry.index});
  indexer_.index_recent(entry.index + 1);
  overlay_.absorb(std::move(entry.changes.diff));
  if (overlay_.is_full()) flush();
}

void Tables::flush() {
  store_.write(std::exchange(overlay_.diff, {}));
  indexer_.flush();
}

}  // namespace ledger
