#include "ledger/replay/entry_stream.hpp"

#include <sched.h>

#include <algorithm>

namespace ledger {
namespace {

// Work for the other cores while the thread that applies entries waits for the disk.
constexpr std::size_t spare_bundles = 5;
constexpr std::size_t most_bundles_ahead = 32;

std::vector<Decoded> decode_from(std::uint64_t first, std::vector<std::string> bundle,
                                 const Hash& ledger_id) {
  std::vector<Decoded> decoded;
  decoded.reserve(bundle.size());
  for (std::size_t i = first % Tile::full_width; i < bundle.size(); ++i) {
    Result<Claim> claim = decode(bundle[i], ledger_id);
    decoded.push_back({first++, std::move(bundle[i]), std::move(claim)});
  }
  return decoded;
}

}  // namespace

EntryStream::EntryStream(TileTree& tree, const Hash& ledger_id, std::uint64_t first)
    : tree_(tree), ledger_id_(ledger_id), unread_(first) {}

std::vector<Decoded> EntryStream::next() {
  const std::size_t window = std::min(core_count() + spare_bundles, most_bundles_ahead);
  while (ahead_.size() < window && unread_ < tree_.head().size) {
    const std::uint64_t bundle = unread_ / Tile::full_width;
    ahead_.push_back(std::async(std::launch::async, decode_from, unread_, tree_.entries(bundle), ledger_id_));
    unread_ = (bundle + 1) * Tile::full_width;
  }
  if (ahead_.empty()) return {};
  std::vector<Decoded> decoded = ahead_.front().get();
  ahead_.pop_front();
  return decoded;
}

std::size_t core_count() {
  static const std::size_t count = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  }();
  return count;
}

}  // namespace ledger
