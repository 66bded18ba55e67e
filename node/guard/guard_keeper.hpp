#pragma once

#include <fmt/core.h>

#include <list>

#include "node/core/context.hpp"
#include "node/core/worker.hpp"
#include "node/guard/guard.hpp"

namespace node {

/// Updates the guards in the background, so that no commit waits for them, and once more when the node stops.
class GuardKeeper {
 public:
  GuardKeeper(Context& context, const Guard& guard)
      : guard_(guard), context_(context), first_size_(context.feed.size()) {
    for (const ledger::GuardFile& file : guard.files()) files_.emplace_back(file, files_.empty());
    worker_.start([this] {
      // Wait first, so that a starting node has checked its log before a guard moves.
      if (pause_for(250ms, worker_.stop_token())) update();
      return Worker::after({});
    });
  }

  ~GuardKeeper() {
    worker_.stop();
    update();
    if (!last_note_.empty()) guard_.end(last_note_);
  }

 private:
  struct Kept {
    Kept(const ledger::GuardFile& guard_file, bool is_first)
        : file(guard_file),
          failures(
              {fmt::format("the {}guard checkpoint is not kept, so an old copy of the data could fork the "
                           "log; name another place with {}",
                           is_first ? "" : "second ", is_first ? "--guard-folder" : "XDG_STATE_HOME"),
               fmt::format("the {}guard checkpoint is kept again", is_first ? "" : "second ")}) {}

    const ledger::GuardFile& file;
    std::uint64_t size = 0;
    FailureLog failures;
  };

  void update() {
    const std::uint64_t size = context_.feed.size();
    // A member that has not joined yet may hold an old copy, which must not become its guard.
    if (size == first_size_ && context_.role->status().trouble) return;
    for (Kept& kept : files_) {
      if (kept.size == size) continue;
      try {
        const std::string note = context_.store->view().log.checkpoint();
        kept.file.advance(note);
        kept.size = size;
        last_note_ = note;
        kept.failures.succeeded();
      } catch (const std::exception& error) {
        kept.failures.failed(error.what());
      }
    }
  }

  const Guard& guard_;
  std::list<Kept> files_;
  Context& context_;
  const std::uint64_t first_size_;
  std::string last_note_;
  Worker worker_{{.messages = {"cannot update the guards", "updating the guards again"}}};
};

}  // namespace node
