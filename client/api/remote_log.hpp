#pragma once

#include <thread>

#include "client/api/http.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/log/tile.hpp"

namespace client {

/// The log at a URL. It needs only `/checkpoint` and `/tile/...`, so a static export will do.
class RemoteLog : public ledger::LogSource {
 public:
  explicit RemoteLog(Http& http) : http_(http) {}

  [[nodiscard]] std::string checkpoint() override {
    std::optional<std::string> note = fetch("/checkpoint", ledger::limits::mib);
    if (!note) throw ledger::IoError(http_.url() + " has no /checkpoint; is it a Lifeledger node or export?");
    return std::move(*note);
  }

  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override {
    const std::string path = "/" + tile.path();
    return body_of(http_.get_patiently(path, tile.max_bytes(), {429, 502, 503, 504}), path);
  }

  [[nodiscard]] std::optional<std::string> seal() override {
    return fetch("/seal", ledger::limits::seal_bytes);
  }
  [[nodiscard]] std::optional<std::string> policy() override {
    return fetch("/policy", ledger::limits::policy_bytes);
  }

  [[nodiscard]] std::optional<std::string> succession() override {
    return fetch("/succession", ledger::limits::hint_bytes);
  }

 private:
  // These files are fetched first, so a lasting 503 means that the node is not ready. That is reported soon.
  std::optional<std::string> fetch(const std::string& path, std::size_t max_bytes) {
    constexpr int attempts = 3;
    for (int attempt = 1;; ++attempt) {
      Http::Reply reply = http_.get_patiently(path, max_bytes);
      if (reply.status != 503 || attempt == attempts) return body_of(std::move(reply), path);
      std::this_thread::sleep_for(std::chrono::milliseconds(250 * attempt));
    }
  }

  [[nodiscard]] std::optional<std::string> body_of(Http::Reply reply, const std::string& path) const {
    if (reply.status == 200) return std::move(reply.body);
    // Object stores answer 403 for a missing file.
    if (reply.status == 404 || reply.status == 403) return std::nullopt;
    throw ledger::IoError("{}{} answered with HTTP status {}", http_.url(), path, reply.status);
  }

  Http& http_;
};

/// For a replay, whose work is lost if a read fails. It retries a tile at least once, and then for as long as
/// the replay has run, up to five minutes.
class PatientLog : public RemoteLog {
 public:
  using RemoteLog::RemoteLog;

  [[nodiscard]] std::string checkpoint() override {
    began_ = std::chrono::steady_clock::now();
    return RemoteLog::checkpoint();
  }

  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override {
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

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace client
