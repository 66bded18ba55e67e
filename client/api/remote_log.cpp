#include "client/api/remote_log.hpp"

#include <fmt/core.h>

#include <thread>

#include "ledger/base/errors.hpp"

namespace client {

std::string RemoteLog::checkpoint() {
  std::optional<std::string> note = fetch("/checkpoint", ledger::limits::mib);
  if (!note) throw ledger::IoError(http_.url() + " has no /checkpoint; is it a Lifeledger node or export?");
  return std::move(*note);
}

std::optional<std::string> RemoteLog::read(const ledger::Tile& tile) {
  const std::string path = "/" + tile.path();
  return body_of(http_.get_patiently(path, tile.max_bytes(), {429, 502, 503, 504}), path);
}

std::optional<std::string> RemoteLog::seal() { return fetch("/seal", ledger::limits::seal_bytes); }

std::optional<std::string> RemoteLog::policy() { return fetch("/policy", ledger::limits::policy_bytes); }

std::optional<std::string> RemoteLog::succession() {
  return fetch("/succession", ledger::limits::hint_bytes);
}

// These files are fetched first, so a lasting 503 means that the node is not ready. That is reported soon.
std::optional<std::string> RemoteLog::fetch(const std::string& path, std::size_t max_bytes) {
  constexpr int attempts = 3;
  for (int attempt = 1;; ++attempt) {
    Http::Reply reply = http_.get_patiently(path, max_bytes);
    if (reply.status != 503 || attempt == attempts) return body_of(std::move(reply), path);
    std::this_thread::sleep_for(std::chrono::milliseconds(250 * attempt));
  }
}

std::optional<std::string> RemoteLog::body_of(Http::Reply reply, const std::string& path) const {
  if (reply.status == 200) return std::move(reply.body);
  // Object stores answer 403 for a missing file.
  if (reply.status == 404 || reply.status == 403) return std::nullopt;
  throw ledger::IoError(fmt::format("{}{} answered with HTTP status {}", http_.url(), path, reply.status));
}

std::string PatientLog::checkpoint() {
  began_ = std::chrono::steady_clock::now();
  return RemoteLog::checkpoint();
}

std::optional<std::string> PatientLog::read(const ledger::Tile& tile) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  const Clock::time_point asked = Clock::now();
  const Clock::time_point deadline = asked + std::min<Clock::duration>(asked - began_, 5min);
  for (bool first = true;; first = false) {
    try {
      return RemoteLog::read(tile);
    } catch (const ledger::IoError&) {
      if (!first && Clock::now() > deadline) throw;
    }
    std::this_thread::sleep_for(first ? 100ms : 1000ms);
  }
}

}  // namespace client
