#pragma once

#include <functional>
#include <memory>
#include <string>

#include "node/admission/rate_limiter.hpp"
#include "node/http/message.hpp"

namespace node {

/// Serves HTTP/1.1 within the limits of node/core/limits.hpp. A request passes through these, in order:
/// `ConnectionThreads` accepts the socket, `Connection` reads the head, and an `Exchange` applies the
/// address's limits and calls the handler. cpp-httplib parses the first line, and frames the body and the
/// reply.
class HttpServer {
 public:
  /// Runs on many threads at once.
  using Handler = std::function<Response(Request&)>;

  /// Binds the port, but answers nothing until `start`. `address` is HOST:PORT; port 0 is any free one.
  HttpServer(const std::string& address, const ClientIdentifier& policy, RateLimiter& work_us);
  ~HttpServer();

  void start(Handler handler);
  /// Returns once no handler is running. The caller must end any streams first.
  void stop();

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] std::size_t connections() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
  std::string url_;
};

}  // namespace node
