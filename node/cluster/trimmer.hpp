#pragma once

#include "node/cluster/layout.hpp"

namespace node {

/// Keeps etcd small, by deleting the batches that a majority of members has stored. The sequencer runs it.
class Trimmer {
 public:
  explicit Trimmer(std::size_t members) : members_(members) {}

  /// Deletes what was already safe to delete at the previous call, so that a member that is slightly behind
  /// still finds its batches. Returns `Head::bytes` at the start of the oldest remaining batch, if any.
  [[nodiscard]] std::optional<std::uint64_t> trim(Etcd& etcd, const std::vector<layout::Peer>& peers);

 private:
  std::size_t members_;
  std::uint64_t safe_size_ = 0;
  std::uint64_t compacted_revision_ = 0;
};

}  // namespace node
