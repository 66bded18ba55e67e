#pragma once

#include "node/cluster/layout.hpp"

namespace node {

/// The sequencer's chore of keeping etcd small. It drops only what a majority of members has stored.
class Trimmer {
 public:
  explicit Trimmer(std::size_t members) : members_(members) {}

  /// Each call drops what was safe to drop at the one before, so that a member a moment behind still finds
  /// its batches. Returns the `bytes` of the head at which etcd's tail now starts, if it has one.
  [[nodiscard]] std::optional<std::uint64_t> trim(Etcd& etcd, const std::vector<layout::Peer>& peers);

 private:
  std::size_t members_;
  std::uint64_t safe_size_ = 0;
  std::uint64_t compacted_revision_ = 0;
};

}  // namespace node
