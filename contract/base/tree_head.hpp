#pragma once

#include "contract/base/bytes.hpp"

namespace contract {

/// The first `size` entries of a log, identified by their Merkle root.
struct TreeHead {
  std::uint64_t size = 0;
  Hash root;
  bool operator==(const TreeHead&) const = default;
};

}  // namespace contract
