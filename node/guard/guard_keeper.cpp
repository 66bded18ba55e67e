#include "node/guard/guard_keeper.hpp"

#include <fmt/core.h>

namespace node {

GuardKeeper::Kept::Kept(const ledger::GuardFile& guard_file, bool is_first)
    : file(guard_file),
      failures({fmt::format("the {}guard checkpoint is not kept, so an old copy of the data could fork the "
                            "log; name another place with {}",
                            is_first ? "" : "second ", is_first ? "--guard-folder" : "XDG_STATE_HOME"),
                fmt::format("the {}guard checkpoint is kept again", is_first ? "" : "second ")}) {}

GuardKeeper::GuardKeeper(Context& node, const Guard& guard)
    : guard_(guard), node_(node), first_size_(node.feed.size()) {
  for (const ledger::GuardFile& file : guard.files()) files_.emplace_back(file, files_.empty());
  worker_.start([this] {
    // Wait first, so that a starting node has checked its log before a guard moves.
    if (pause_for(250ms, worker_.stop_token())) update();
    return Worker::after({});
  });
}

GuardKeeper::~GuardKeeper() {
  worker_.stop();
  update();
  if (!last_note_.empty()) guard_.end(last_note_);
}

void GuardKeeper::update() {
  const std::uint64_t size = node_.feed.size();
  // A member that has not joined yet may hold an old copy, which must not become its guard.
  if (size == first_size_ && node_.role->status().trouble) return;
  for (Kept& kept : files_) {
    if (kept.size == size) continue;
    try {
      const std::string note = node_.store->view().log.checkpoint();
      kept.file.advance(note);
      kept.size = size;
      last_note_ = note;
      kept.failures.succeeded();
    } catch (const std::exception& error) {
      kept.failures.failed(error.what());
    }
  }
}

}  // namespace node
