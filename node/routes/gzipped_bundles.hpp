#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "client/api/gzip.hpp"
#include "ledger/log/tile.hpp"
#include "node/core/limits.hpp"
#include "node/core/reader_pool.hpp"

namespace node {

/// A cache of gzipped entry bundles. Each is compressed once, however many clients ask for it. Thread-safe.
class GzippedBundles {
 public:
  explicit GzippedBundles(ReaderPool& store) : store_(store) {}

  /// Empty if the log has no such bundle yet.
  [[nodiscard]] std::optional<std::string> get(const ledger::Tile& bundle) {
    if (bundle.first() + bundle.width > store_.view().log.size()) return std::nullopt;
    const std::shared_ptr<Slot> slot = slot_of(bundle);
    const std::lock_guard lock(slot->compressing);
    if (!slot->gzipped) {
      const std::string bytes = store_.view().log.read_checked(bundle).value();
      slot->gzipped = client::gzip(bytes);
      evict_to_fit(*slot);
    }
    return slot->gzipped;
  }

 private:
  struct Slot {
    ledger::Tile bundle;
    std::mutex compressing;
    std::optional<std::string> gzipped;
    /// Guarded by `mutex_`.
    std::size_t bytes = 0;
  };

  std::shared_ptr<Slot> slot_of(const ledger::Tile& bundle) {
    constexpr std::size_t most_slots = 1024;
    const std::lock_guard lock(mutex_);
    if (const auto found = std::ranges::find(slots_, bundle, &Slot::bundle); found != slots_.end()) {
      slots_.splice(slots_.begin(), slots_, found);
    } else {
      slots_.push_front(std::make_shared<Slot>());
      slots_.front()->bundle = bundle;
      if (slots_.size() > most_slots) slots_.pop_back();
    }
    return slots_.front();
  }

  void evict_to_fit(Slot& filled) {
    const std::lock_guard lock(mutex_);
    filled.bytes = filled.gzipped->size();
    std::size_t total = 0;
    slots_.remove_if([&](const auto& slot) { return (total += slot->bytes) > limits::gzipped_bundle_bytes; });
  }

  ReaderPool& store_;
  std::mutex mutex_;
  /// The newest first.
  std::list<std::shared_ptr<Slot>> slots_;
};

}  // namespace node
