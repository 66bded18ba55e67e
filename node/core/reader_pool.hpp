#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "ledger/store/indexes.hpp"
#include "ledger/store/stored_log.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// A few read-only connections, lent to many threads.
class ReaderPool {
 public:
  ReaderPool(const fs::path& database, ledger::Database::Mode mode, contract::Parameters parameters);

  /// A snapshot of the store. Release it soon, and never hold two: the pool could run out and deadlock.
  class View {
    struct GiveBack {
      ReaderPool* pool;
      void operator()(ledger::Database* database) const;
    };
    std::unique_ptr<ledger::Database, GiveBack> database_;
    ledger::Snapshot snapshot_;

   public:
    explicit View(ReaderPool& pool);

    ledger::StateStore state;
    ledger::Indexes indexes;
    ledger::StoredLog log;
  };

  [[nodiscard]] View view() { return View(*this); }

 private:
  ledger::Database* borrow();

  contract::Parameters parameters_;
  std::vector<std::unique_ptr<ledger::Database>> connections_;

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<ledger::Database*> idle_;
};

}  // namespace node
