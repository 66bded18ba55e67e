#include "node/core/reader_pool.hpp"

#include "node/core/limits.hpp"

namespace node {

// Open them all now, since file descriptors or disk space may run out later.
ReaderPool::ReaderPool(const fs::path& database, ledger::Database::Mode mode, contract::Parameters parameters)
    : parameters_(parameters) {
  for (std::size_t count = limits::readers(); count > 0; --count) {
    connections_.push_back(std::make_unique<ledger::Database>(database, mode));
    idle_.push_back(connections_.back().get());
    (void)ledger::StoredLog(*idle_.back()).size();
  }
}

ledger::Database* ReaderPool::borrow() {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [this] { return !idle_.empty(); });
  ledger::Database* database = idle_.back();
  idle_.pop_back();
  return database;
}

void ReaderPool::View::GiveBack::operator()(ledger::Database* database) const {
  {
    const std::lock_guard lock(pool->mutex_);
    pool->idle_.push_back(database);
  }
  pool->returned_.notify_one();
}

ReaderPool::View::View(ReaderPool& pool)
    : database_(pool.borrow(), {&pool}),
      snapshot_(*database_),
      state(*database_, pool.parameters_),
      indexes(*database_, pool.parameters_),
      log(*database_) {}

}  // namespace node
