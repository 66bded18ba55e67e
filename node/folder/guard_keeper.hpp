#pragma once

#include <thread>

#include "node/core/feed.hpp"
#include "node/core/reader_pool.hpp"
#include "node/folder/guard.hpp"

namespace node {

/// Keeps the guard recent from a thread of its own, so that no commit waits for it, and exact at the end.
class GuardKeeper {
 public:
  GuardKeeper(Guard guard, ReaderPool& store, const Feed& feed);

 private:
  void update();

  Guard guard_;
  ReaderPool& store_;
  const Feed& feed_;
  std::uint64_t kept_size_ = 0;
  bool failing_ = false;
  std::jthread thread_;
};

}  // namespace node
