#include "node/routes/packed_bundles.hpp"

#include <algorithm>

#include "client/api/gzip.hpp"
#include "node/core/limits.hpp"

namespace node {

std::optional<std::string> PackedBundles::get(const ledger::Tile& bundle) {
  if (bundle.first() + bundle.width > store_.view().log.size()) return std::nullopt;
  const std::shared_ptr<Slot> slot = slot_of(bundle);
  const std::lock_guard lock(slot->packing);
  if (!slot->packed) {
    const std::string bytes = store_.view().log.read_checked(bundle).value();
    slot->packed = client::gzip(bytes);
    make_room_for(*slot);
  }
  return slot->packed;
}

std::shared_ptr<PackedBundles::Slot> PackedBundles::slot_of(const ledger::Tile& bundle) {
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

void PackedBundles::make_room_for(Slot& filled) {
  const std::lock_guard lock(mutex_);
  filled.bytes = filled.packed->size();
  std::size_t total = 0;
  slots_.remove_if([&](const auto& slot) { return (total += slot->bytes) > limits::packed_bundle_bytes; });
}

}  // namespace node
