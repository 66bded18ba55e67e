#pragma once

#include <optional>

#include "client/api/http.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/format/wire.hpp"
#include "tests/support/process.hpp"

namespace support {

/// A real `lifeledgerd` on a free loopback port. Each request has its own connection, so any thread may
/// make one. Whatever goes wrong outside the reply itself is thrown.
class Node {
 public:
  /// Returns once it listens. Without `data` it has a scratch folder of its own.
  explicit Node(std::vector<std::string> flags = {}, const std::string& data = {}, Launch launch = {});

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] int port() const;
  [[nodiscard]] const std::string& data() const { return data_; }
  [[nodiscard]] Process& process() { return process_.value(); }

  [[nodiscard]] client::Http::Reply get(const std::string& path) const;
  [[nodiscard]] client::Http::Reply post(const std::string& path, const std::string& body) const;
  /// The body of a reply that must be 200.
  [[nodiscard]] std::string text(const std::string& path) const;
  [[nodiscard]] ledger::Json json(const std::string& path) const;

  [[nodiscard]] ledger::Genesis genesis() const;
  /// The present ones, on the node's word.
  [[nodiscard]] ledger::Hash ledger_id() const;
  [[nodiscard]] ledger::VerifierKey key() const;
  [[nodiscard]] ledger::Checkpoint checkpoint() const;
  [[nodiscard]] ledger::OrProblem<ledger::Receipt> submit(const ledger::SignedTransaction& transaction) const;

  /// SIGTERM and SIGKILL. Both wait for the end.
  Finished stop();
  Finished kill();
  /// On the same port and folder. A node that still runs is stopped first.
  void restart();
  void restart(std::vector<std::string> flags);

 private:
  void start(const std::string& address);

  TempFolder scratch_;
  std::vector<std::string> flags_;
  std::string data_;
  Launch launch_;
  std::string url_;
  std::optional<Process> process_;
};

/// Runs SQL on a data folder's ledger.db, behind its node's back.
void tamper(const std::string& data_folder, const std::string& sql);

}  // namespace support
