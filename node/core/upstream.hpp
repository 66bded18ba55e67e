#pragma once

#include <mutex>

#include "client/api/http.hpp"
#include "node/core/role.hpp"

namespace node {

/// The node that takes this one's writes, and whose seals it publishes. Thread-safe.
class Upstream {
 public:
  explicit Upstream(std::string url) : url_(std::move(url)) {}

  [[nodiscard]] const std::string& url() const { return url_; }

  /// What it says of each transaction, which is only its word. Where it says nothing usable: `unavailable`.
  [[nodiscard]] std::vector<Outcome> send(std::span<const ledger::Verified> transactions,
                                          std::uint64_t forwards);

  /// Passes on a GET, or the POST of a note. Throws `IoError` if no answer comes.
  [[nodiscard]] client::Http::Reply relay(const std::string& path, const std::string* note,
                                          std::uint64_t forwards);

  /// Makes every call fail soon, now and later.
  void abandon() { abandoned_.request_stop(); }

 private:
  std::vector<Outcome> send_texts(std::span<const std::string> transactions, std::uint64_t forwards);
  client::Http borrow();
  void give_back(client::Http connection);

  std::string url_;
  std::stop_source abandoned_;
  std::mutex mutex_;
  std::vector<client::Http> idle_;
};

}  // namespace node
