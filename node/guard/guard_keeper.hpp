#pragma once

#include <list>

#include "node/core/context.hpp"
#include "node/core/worker.hpp"
#include "node/guard/guard.hpp"

namespace node {

/// Updates the guards in the background, so that no commit waits for them, and once more when the node stops.
class GuardKeeper {
 public:
  GuardKeeper(Context& node, const Guard& guard);
  ~GuardKeeper();

 private:
  struct Kept {
    Kept(const ledger::GuardFile& guard_file, bool is_first);

    const ledger::GuardFile& file;
    std::uint64_t size = 0;
    FailureLog failures;
  };

  void update();

  const Guard& guard_;
  std::list<Kept> files_;
  Context& node_;
  const std::uint64_t first_size_;
  std::string last_note_;
  Worker worker_{{.messages = {"cannot update the guards", "updating the guards again"}}};
};

}  // namespace node
