#pragma once

#include <functional>
#include <memory>
#include <string>

#include "node/http/message.hpp"
#include "node/policy/rate_limiter.hpp"

namespace node {

/// HTTP/1.1 within the limits of node/core/limits.hpp. The only code that sees cpp-httplib's server.
class HttpServer {
 public:
  /// Runs on many threads at once.
  using Handler = std::function<Response(Request&)>;

  /// Takes the port, but answers nothing yet. `address` is HOST:PORT; port 0 is any free one.
  HttpServer(const std::string& address, const AddressPolicy& policy, RateLimiter& work_us);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  void start(Handler handler);
  /// Returns when the handler will run no more. Streams must end by themselves.
  void stop();

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] std::size_t connections() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
  std::string url_;
};

}  // namespace node
