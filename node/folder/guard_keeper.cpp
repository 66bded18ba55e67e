#include "node/folder/guard_keeper.hpp"

#include <fmt/core.h>

#include "node/core/logging.hpp"
#include "node/core/waiting.hpp"

namespace node {

GuardKeeper::GuardKeeper(Guard guard, ReaderPool& store, const Feed& feed)
    : guard_(std::move(guard)), store_(store), feed_(feed), thread_([this](const std::stop_token& stop) {
        while (rest(std::chrono::milliseconds(250), stop)) update();
        update();
      }) {}

void GuardKeeper::update() {
  const std::uint64_t size = feed_.size();
  if (size == kept_size_) return;
  try {
    const std::string note = store_.view().log.checkpoint();
    guard_.advance(note);
    kept_size_ = size;
    if (std::exchange(failing_, false)) logging::info("the guard checkpoint is kept again");
  } catch (const std::exception& error) {
    if (std::exchange(failing_, true)) return;
    logging::error(
        fmt::format("the guard checkpoint is not kept, so an old copy of the data could fork the log; see "
                    "--guard-folder: {}",
                    error.what()));
  }
}

}  // namespace node
