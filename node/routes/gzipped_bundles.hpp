#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "ledger/log/tile.hpp"
#include "node/core/reader_pool.hpp"

namespace node {

/// A cache of gzipped entry bundles. Each is compressed once, however many clients ask for it. Thread-safe.
class GzippedBundles {
 public:
  explicit GzippedBundles(ReaderPool& store) : store_(store) {}

  /// Empty if the log has no such bundle yet.
  [[nodiscard]] std::optional<std::string> get(const ledger::Tile& bundle);

 private:
  struct Slot {
    ledger::Tile bundle;
    std::mutex compressing;
    std::optional<std::string> gzipped;
    /// Guarded by `mutex_`.
    std::size_t bytes = 0;
  };

  std::shared_ptr<Slot> slot_of(const ledger::Tile& bundle);
  void evict_to_fit(Slot& filled);

  ReaderPool& store_;
  std::mutex mutex_;
  /// The newest first.
  std::list<std::shared_ptr<Slot>> slots_;
};

}  // namespace node
