#pragma once

#include <mutex>

#include "client/api/http.hpp"
#include "node/core/role.hpp"

namespace node {

inline constexpr const char* forwarding_token_header = "lifeledger-voucher";

/// The node that takes this one's writes, and whose seals it publishes. Thread-safe.
class Upstream {
 public:
  Upstream(std::string url, client::Way way) : url_(std::move(url)), way_(way) {}

  [[nodiscard]] const std::string& url() const { return url_; }

  /// What it says of each transaction, which is only its word. Where it says nothing usable: `unavailable`.
  [[nodiscard]] std::vector<Outcome> send(std::span<const ledger::Verified> transactions,
                                          const Caller& caller);

  /// Passes on a GET, or the POST of a small body. Throws `IoError` if no answer comes.
  [[nodiscard]] client::Http::Reply relay(const std::string& path, const std::string* body,
                                          const Caller& caller);

  /// Makes every call fail soon, now and later.
  void abandon() { abandoned_.request_stop(); }

 private:
  std::vector<Outcome> send_texts(std::span<const std::string> transactions, const Caller& caller);
  client::Http borrow();
  void give_back(client::Http connection);

  std::string url_;
  client::Way way_;
  std::stop_source abandoned_;
  std::mutex mutex_;
  std::vector<client::Http> idle_;
};

}  // namespace node
