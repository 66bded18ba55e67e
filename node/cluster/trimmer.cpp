#include "node/cluster/trimmer.hpp"

namespace node {

std::optional<std::uint64_t> Trimmer::trim(Etcd& etcd, const std::vector<layout::Peer>& peers) {
  const std::size_t majority = std::max(members_, peers.size()) / 2 + 1;
  const std::uint64_t stored = peers.size() < majority ? 0 : peers[majority - 1].size;
  const std::uint64_t size = std::min(stored, std::exchange(safe_size_, stored));

  const Etcd::Reply answer =
      etcd.run({.deletions = {layout::batches_within(size)}, .reads = {layout::batches_after(0, 1)}});
  if (std::exchange(compacted_revision_, answer.revision) != answer.revision) etcd.compact(answer.revision);

  if (!answer.value(0)) return std::nullopt;
  const layout::Batch oldest = layout::Batch::parse(*answer.value(0));
  return oldest.after.bytes - oldest.bundle.size();
}

}  // namespace node
