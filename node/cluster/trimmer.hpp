#pragma once

#include "node/cluster/layout.hpp"

namespace node {

/// Keeps etcd small, by deleting the batches that a majority of members has stored. The sequencer runs it.
class Trimmer {
 public:
  explicit Trimmer(std::size_t members) : members_(members) {}

  /// Deletes what was already safe to delete at the previous call, so that a member that is slightly behind
  /// still finds its batches. Returns `Head::bytes` at the start of the oldest remaining batch, if any.
  [[nodiscard]] std::optional<std::uint64_t> trim(Etcd& etcd, const std::vector<layout::Peer>& peers) {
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

 private:
  std::size_t members_;
  std::uint64_t safe_size_ = 0;
  std::uint64_t compacted_revision_ = 0;
};

}  // namespace node
