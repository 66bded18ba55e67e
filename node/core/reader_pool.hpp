#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "ledger/store/entry_search.hpp"
#include "ledger/store/past_state.hpp"
#include "ledger/store/stored_log.hpp"
#include "node/core/limits.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// A few read-only connections, lent to many threads.
class ReaderPool {
 public:
  // Open them all now, since file descriptors or disk space may run out later.
  ReaderPool(const fs::path& database, ledger::Database::Mode mode, contract::Parameters parameters)
      : parameters_(parameters) {
    for (std::size_t count = limits::readers(); count > 0; --count) {
      connections_.push_back(std::make_unique<ledger::Database>(database, mode));
      idle_.push_back(connections_.back().get());
      (void)ledger::StoredLog(*idle_.back()).size();
    }
  }

  /// A snapshot of the store. Release it soon, and never hold two: the pool could run out and deadlock.
  class View {
    struct GiveBack {
      ReaderPool* pool;

      void operator()(ledger::Database* database) const {
        {
          const std::lock_guard lock(pool->mutex_);
          pool->idle_.push_back(database);
        }
        pool->returned_.notify_one();
      }
    };
    std::unique_ptr<ledger::Database, GiveBack> database_;
    ledger::Snapshot snapshot_;

   public:
    explicit View(ReaderPool& pool)
        : database_(pool.borrow(), {&pool}),
          snapshot_(*database_),
          state(*database_, pool.parameters_),
          indexes(*database_, pool.parameters_),
          entries(*database_, state),
          log(*database_) {}

    /// Requires the log to have that entry.
    [[nodiscard]] ledger::PastState after(std::uint64_t entry) const {
      return {*database_, state, indexes, entry};
    }

    ledger::StateStore state;
    ledger::Indexes indexes;
    ledger::EntrySearch entries;
    ledger::StoredLog log;
  };

  [[nodiscard]] View view() { return View(*this); }

 private:
  ledger::Database* borrow() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [this] { return !idle_.empty(); });
    ledger::Database* database = idle_.back();
    idle_.pop_back();
    return database;
  }

  contract::Parameters parameters_;
  std::vector<std::unique_ptr<ledger::Database>> connections_;

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<ledger::Database*> idle_;
};

}  // namespace node
