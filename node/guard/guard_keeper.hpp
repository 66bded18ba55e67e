#pragma once

#include <thread>

#include "node/core/feed.hpp"
#include "node/core/reader_pool.hpp"
#include "node/core/role.hpp"
#include "node/guard/guard.hpp"

namespace node {

/// Keeps the guards recent from a thread of its own, so that no commit waits for them, and exact at the end.
class GuardKeeper {
 public:
  GuardKeeper(const Guard& guard, ReaderPool& store, const Feed& feed, const Role& role);

 private:
  struct Kept {
    ledger::GuardFile file;
    std::uint64_t size = 0;
    bool is_failing = false;
  };

  void update();

  std::vector<Kept> guards_;
  ReaderPool& store_;
  const Feed& feed_;
  const Role& role_;
  const std::uint64_t first_size_;
  std::string last_note_;
  std::jthread thread_;
};

}  // namespace node
