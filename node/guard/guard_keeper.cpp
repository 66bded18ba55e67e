#include "node/guard/guard_keeper.hpp"

#include <fmt/core.h>

#include "node/core/logging.hpp"
#include "node/core/waiting.hpp"

namespace node {

GuardKeeper::GuardKeeper(const Guard& guard, ReaderPool& store, const Feed& feed, const Role& role)
    : store_(store), feed_(feed), role_(role), first_size_(feed.size()) {
  for (const ledger::GuardFile& file : guard.files()) guards_.push_back({file});
  thread_ = std::jthread([this, guard](const std::stop_token& stop) {
    while (pause_for(std::chrono::milliseconds(250), stop)) update();
    update();
    if (!last_note_.empty()) guard.end(last_note_);
  });
}

void GuardKeeper::update() {
  const std::uint64_t size = feed_.size();
  // A member that has yet to be let in may hold an old copy, which must not become its guard.
  if (size == first_size_ && role_.status().trouble) return;
  for (Kept& guard : guards_) {
    if (guard.size == size) continue;
    const bool is_first = &guard == &guards_.front();
    const char* const which = is_first ? "the guard checkpoint" : "the second guard checkpoint";
    try {
      const std::string note = store_.view().log.checkpoint();
      guard.file.advance(note);
      guard.size = size;
      last_note_ = note;
      if (std::exchange(guard.is_failing, false)) logging::info(fmt::format("{} is kept again", which));
    } catch (const std::exception& error) {
      if (std::exchange(guard.is_failing, true)) continue;
      logging::error(fmt::format(
          "{} is not kept, so an old copy of the data could fork the log; name another place with {}: {}",
          which, is_first ? "--guard-folder" : "XDG_STATE_HOME", error.what()));
    }
  }
}

}  // namespace node
