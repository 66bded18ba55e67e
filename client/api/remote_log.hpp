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
    std::optional<std::string> note = fetch("/checkpoint", {.max_bytes = ledger::limits::mib});
    if (!note) throw ledger::IoError(http_.url() + " has no /checkpoint; is it a Lifeledger node or export?");
    return std::move(*note);
  }

  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override {
    return fetch("/" + tile.path(), {.max_bytes = tile.max_bytes(), .waits_out_outage = true});
  }

  [[nodiscard]] std::optional<std::string> seal() override {
    return fetch("/seal", {.max_bytes = ledger::limits::seal_bytes});
  }
  [[nodiscard]] std::optional<std::string> policy() override {
    return fetch("/policy", {.max_bytes = ledger::limits::policy_bytes});
  }

  [[nodiscard]] std::optional<std::string> succession() override {
    return fetch("/succession", {.max_bytes = ledger::limits::hint_bytes});
  }

 private:
  std::optional<std::string> fetch(const std::string& path, const Http::Read& how) {
    Http::Reply reply = http_.read(path, how);
    if (reply.status == 200) return std::move(reply.body);
    // Object stores answer 403 for a missing file.
    if (reply.status == 404 || reply.status == 403) return std::nullopt;
    throw ledger::IoError("{}{} answered with HTTP status {}", http_.url(), path, reply.status);
  }

  Http& http_;
};

/// For a replay, whose work is lost if a read fails. It retries a tile for as long as the replay has run, up
/// to five minutes.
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
    for (;; std::this_thread::sleep_for(1s)) {
      try {
        return RemoteLog::read(tile);
      } catch (const ledger::IoError&) {
        if (Clock::now() > deadline) throw;
      }
    }
  }

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace client
