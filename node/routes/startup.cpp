#include "node/routes/startup.hpp"

#include "node/core/logging.hpp"

namespace node {

void Startup::report(Health health, const std::string& reason) {
  if (stop_.stop_requested()) throw Interrupted();
  const std::lock_guard lock(mutex_);
  health_ = health;
  reason_ = reason;
}

void Startup::wait(Health health, const std::string& reason) {
  report(health, reason);
  if (std::exchange(logged_, reason) != reason) logging::warn(reason);
  if (!pause_for(500ms, stop_)) throw Interrupted();
}

void Startup::finish() {
  const std::lock_guard lock(mutex_);
  finished_ = true;
  changed_.notify_all();
}

bool Startup::wait_until_finished() {
  if (finished_) return true;
  std::unique_lock lock(mutex_);
  return changed_.wait_until(lock, stop_, expected_, [this] { return finished_.load(); });
}

Response Startup::answer(const Request& request) const {
  const std::lock_guard lock(mutex_);
  if (request.path == "/healthz" && health_ == Health::alive)
    return json_text_response(R"({"status":"starting","role":"replica","size":0})");
  return problem_response(unavailable(reason_));
}

}  // namespace node
