#pragma once

#include "client/api/http.hpp"
#include "ledger/log/tile.hpp"

namespace client {

/// The log at a URL. It needs only `/checkpoint` and `/tile/...`, so a static export will do.
class RemoteLog : public ledger::LogSource {
 public:
  explicit RemoteLog(Http& http) : http_(http) {}

  [[nodiscard]] std::string checkpoint() override;
  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override;
  [[nodiscard]] std::optional<std::string> seal() override;
  [[nodiscard]] std::optional<std::string> policy() override;
  [[nodiscard]] std::optional<std::string> succession() override;

 private:
  std::optional<std::string> fetch(const std::string& path, std::size_t max_bytes);
  [[nodiscard]] std::optional<std::string> body_of(Http::Reply reply, const std::string& path) const;

  Http& http_;
};

/// For a replay, whose work is lost if a read fails. It retries a tile at least once, and then for as long as
/// the replay has run, up to five minutes.
class PatientLog : public RemoteLog {
 public:
  using RemoteLog::RemoteLog;

  [[nodiscard]] std::string checkpoint() override;
  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override;

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace client
