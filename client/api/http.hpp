#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/base/errors.hpp"
#include "ledger/base/limits.hpp"

namespace client {

/// No whole reply came.
struct NoReply : ledger::IoError {
  enum class Cause { no_connection, untrusted_certificate, hung_up, other };

  NoReply(Cause why, const std::string& message) : IoError(message), cause(why) {}
  Cause cause;
};

/// Whether `http_proxy` and its kin count.
enum class Way { by_any_proxy, direct };

/// One kept-alive connection, for one thread at a time. It takes nothing from a server without bound, in
/// bytes or in time, and verifies certificates. The only code that sees cpp-httplib's client.
class Http {
 public:
  struct Options {
    /// For connecting, and for each silence. A whole reply also gets a second for every 64 KiB.
    std::chrono::milliseconds timeout = std::chrono::seconds(10);
    /// PEM files. Without `ca_file`, the system's authorities (or `SSL_CERT_FILE`) are used.
    std::string ca_file;
    std::string certificate_file;
    std::string key_file;
    /// Once it is stopped, the call under way and all later ones fail.
    std::stop_token stop;
    Way way = Way::by_any_proxy;
  };

  using Headers = std::vector<std::pair<std::string, std::string>>;

  struct Reply {
    int status = 0;
    /// Unpacked, if it came as gzip.
    std::string body;
    /// In lower case, and without parameters.
    std::string media_type;
  };

  /// Takes what `NodeUrl` does. Throws `BadInput`.
  explicit Http(const std::string& url);
  Http(const std::string& url, const Options& options);
  Http(Http&&) noexcept;
  ~Http();

  /// As `NodeUrl` spells it.
  [[nodiscard]] const std::string& url() const { return url_; }

  /// Paths start with a slash. These throw `NoReply` unless a whole reply comes; any status is a reply,
  /// but for a redirect.
  [[nodiscard]] Reply get(const std::string& path, std::size_t max_bytes = ledger::limits::reply_bytes,
                          const Headers& headers = {});
  /// Asks again while the status is one of `busy`, as its `Retry-After` says, for up to three time-outs.
  [[nodiscard]] Reply get_patiently(const std::string& path,
                                    std::size_t max_bytes = ledger::limits::reply_bytes,
                                    std::initializer_list<int> busy = {429});
  [[nodiscard]] Reply post(const std::string& path, const std::string& json, const Headers& headers = {});
  /// For notes, whose answers are short.
  [[nodiscard]] Reply post_text(const std::string& path, const std::string& text, Headers headers = {});

  /// Gives a 200 reply's body to `receive` as it comes, until that returns false or the reply ends. It is a
  /// POST if there is `json`. Returns the status.
  int stream(const std::string& path, const std::function<bool(std::string_view)>& receive,
             const std::string& json = {});

 private:
  class Engine;
  std::string url_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace client
